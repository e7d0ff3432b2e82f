import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createInvitation,
  type InputOf,
  listInvitations,
  type OutputOf,
  type Page,
  revokeInvitation,
  ToolboothError,
} from '@toolbooth/contracts';
import type { Invitation } from '../generated/client.js';
import { Organizations } from '../organizations/organizations.js';
import { Prisma } from '../storage/prisma.js';
import { found, newestFirst, toPage } from '../storage/rows.js';
import { unexpired } from '../time.js';
import { Invitations } from './invitations.js';
import { requireMayHandle } from './memberships.js';

type ShownInvitation = OutputOf<typeof revokeInvitation>;

@Controller()
export class InvitationsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly organizations: Organizations,
    private readonly invitations: Invitations,
  ) {}

  @Handles(createInvitation)
  async create({
    caller,
    input,
  }: InputOf<typeof createInvitation>): Promise<OutputOf<typeof createInvitation>> {
    const { organization_id: organizationId, email, role } = input;
    requireMayHandle(caller, role, organizationId);
    const organization = await this.organizations.get(organizationId);
    if (await this.prisma.membership.count({ where: { organizationId, user: { email } } }))
      throw new ToolboothError('conflict', `${email} is already a member. Change their role instead.`, {
        param: 'email',
      });
    const { invitation, url, mailed } = await this.invitations.send(caller, organization, email, role);
    return { ...showInvitation(invitation), url, mailed };
  }

  @Handles(listInvitations)
  async list({ input }: InputOf<typeof listInvitations>): Promise<Page<ShownInvitation>> {
    const where = { organizationId: input.organization_id, ...unexpired() };
    const invitations = await this.prisma.invitation.findMany(newestFirst(input, where));
    return toPage(input, invitations.map(showInvitation));
  }

  @Handles(revokeInvitation)
  async revoke({ caller, input }: InputOf<typeof revokeInvitation>): Promise<ShownInvitation> {
    const where = { id: input.invitation_id, organizationId: input.organization_id };
    const invitation = found(
      await this.prisma.invitation.findFirst({ where }),
      'invitation',
      'invitation_id',
    );
    requireMayHandle(caller, invitation.role, where.organizationId);
    await this.prisma.invitation.deleteMany({ where });
    return showInvitation(invitation);
  }
}

function showInvitation({ id, email, role, createdAt, expiresAt }: Invitation): ShownInvitation {
  return { id, email, role, created_at: createdAt.toISOString(), expires_at: expiresAt.toISOString() };
}
