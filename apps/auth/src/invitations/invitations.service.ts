import { Inject, Injectable } from '@nestjs/common';
import {
  actsAsOperator,
  createInvitation,
  DAY_MS,
  type InputOf,
  type listInvitations,
  type OutputOf,
  type Page,
  revokeInvitation,
  type Role,
  ToolboothError,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { audit } from '../audit/audit-log.js';
import { actsAs, isOperator, tokenIdOf, userIdOf } from '../callers/access.js';
import { MailService } from '../common/mail.service.js';
import { ThrottlesService } from '../common/throttles.service.js';
import type { Invitation, Organization, User } from '../generated/client.js';
import { mayInvite, requireMayManageRole } from '../members/memberships.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { requireBelowQuota } from '../quotas.js';
import { hashOf, SecretsService } from '../secrets/secrets.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { found, newestFirst, newId, toPage } from '../storage/rows.js';
import { fromNow, unexpired } from '../time.js';

const TTL_DAYS = 7;
const MAX_LISTED_FOR_PERSON = 100;

export type InvitationResponse = OutputOf<typeof revokeInvitation>;
export type OpenInvitation = Invitation & { organization: Organization };

@Injectable()
export class InvitationsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly secrets: SecretsService,
    private readonly mail: MailService,
    private readonly throttles: ThrottlesService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  /** Replaces an earlier invitation of this address to this organization. */
  async create(request: InputOf<typeof createInvitation>): Promise<OutputOf<typeof createInvitation>> {
    const { caller, input } = request;
    const { organization_id: organizationId, email, role } = input;
    requireMayManageRole(caller, role, organizationId);
    const fromOperator = actsAsOperator(caller);
    if (!fromOperator) await this.throttles.spend('invitationsFromOrganization', organizationId);

    const secret = this.secrets.generate('link');
    const invitation = await this.prisma.$transaction(async (transaction) => {
      await lockOrganization(transaction, organizationId);
      await this.requireInvitable(transaction, request);
      await transaction.invitation.deleteMany({ where: { organizationId, email } });
      const id = newId('inv');
      await audit(transaction, createInvitation, request, { targetId: id, targetName: email });
      return transaction.invitation.create({
        data: {
          id,
          organizationId,
          email,
          role,
          secretHash: hashOf(secret),
          fromOperator,
          invitedById: userIdOf(caller),
          expiresAt: fromNow(TTL_DAYS * DAY_MS),
        },
        include: { organization: true },
      });
    });

    const { name } = invitation.organization;
    const url = `${this.settings.TOOLBOOTH_PUBLIC_URL}/auth/invitation/${secret}`;
    const mailOutcome = await this.mail.send(email, `Join ${name} on Toolbooth`, [
      `You are invited to join ${name} on Toolbooth, with the role of ${role}.`,
      url,
      `The link works once, for ${TTL_DAYS} days.`,
    ]);
    // Whoever has the link can join under that address and approve calls, which a token may not.
    const isWithheld = this.mail.isEnabled && tokenIdOf(caller) !== null;
    return { ...toResponse(invitation), url: isWithheld ? null : url, ...mailOutcome };
  }

  async list({ input }: InputOf<typeof listInvitations>): Promise<Page<InvitationResponse>> {
    const where = { organizationId: input.organization_id, ...unexpired() };
    const invitations = await this.prisma.invitation.findMany(newestFirst(input, where));
    return toPage(input, invitations.map(toResponse));
  }

  revoke(request: InputOf<typeof revokeInvitation>): Promise<InvitationResponse> {
    const where = { id: request.input.invitation_id, organizationId: request.input.organization_id };
    return this.prisma.$transaction(async (transaction) => {
      const invitation = found(await transaction.invitation.findFirst({ where }), 'invitation');
      requireMayManageRole(request.caller, invitation.role, where.organizationId);
      await transaction.invitation.deleteMany({ where });
      await audit(transaction, revokeInvitation, request, { targetName: invitation.email });
      return toResponse(invitation);
    });
  }

  async findBySecret(secret: string): Promise<OpenInvitation> {
    const where = { secretHash: hashOf(secret), ...unexpired() };
    const invitation =
      this.secrets.hasValidSignature('link', secret) &&
      (await this.prisma.invitation.findUnique({ where, include: { organization: true } }));
    if (!invitation || !(await this.isValid(invitation))) throw invitationNotFound();
    return invitation;
  }

  /** A verified address stands in for the link. Anyone could have typed an unverified one. */
  async findFor({ email, emailVerified }: User): Promise<OpenInvitation[]> {
    if (!emailVerified) return [];
    const invitations = await this.prisma.invitation.findMany({
      where: { email, ...unexpired() },
      include: { organization: true },
      orderBy: { id: 'desc' },
      take: MAX_LISTED_FOR_PERSON,
    });
    const valid = await Promise.all(invitations.map((invitation) => this.isValid(invitation)));
    return invitations.filter((_, index) => valid[index]);
  }

  /** An invitation works only while its sender could still send it. */
  private async isValid(invitation: Invitation): Promise<boolean> {
    return mayInvite(await this.senderRole(this.prisma, invitation), invitation.role);
  }

  private async requireInvitable(
    transaction: Transaction,
    { caller, input: { organization_id: organizationId, email } }: InputOf<typeof createInvitation>,
  ): Promise<void> {
    const { membership, invitation } = transaction;
    const param = 'email';
    if (await membership.count({ where: { organizationId, user: { email } } }))
      throw new ToolboothError('conflict', `${email} is already a member. Change their role instead.`, {
        param,
      });

    const open = { organizationId, ...unexpired() };
    const earlier = await invitation.findFirst({ where: { ...open, email } });
    if (earlier) {
      requireMayManageRole(caller, earlier.role, organizationId);
      if (!actsAs(caller, (await this.senderRole(transaction, earlier)) ?? 'member', organizationId))
        throw new ToolboothError(
          'conflict',
          `An owner has already invited ${email}. To replace that invitation, withdraw it first.`,
          { param },
        );
    } else requireBelowQuota('open invitations', await invitation.count({ where: open }));
    requireBelowQuota('members', await membership.count({ where: { organizationId } }));
  }

  /** The sender's role today. An operator, and the admin token, count as an owner. */
  private async senderRole(
    { user }: Transaction,
    { invitedById, organizationId }: Invitation,
  ): Promise<Role | undefined> {
    if (invitedById === null) return 'owner';
    const sender = await user.findUnique({
      where: { id: invitedById },
      include: { memberships: { where: { organizationId } } },
    });
    return sender && isOperator(sender, this.settings.TOOLBOOTH_OPERATORS)
      ? 'owner'
      : sender?.memberships[0]?.role;
  }
}

export function invitationNotFound(): ToolboothError {
  return new ToolboothError(
    'not_found',
    'This invitation was used, was withdrawn or has expired. Ask for a new one.',
  );
}

export function toResponse({ id, email, role, createdAt, expiresAt }: Invitation): InvitationResponse {
  return { id, email, role, created_at: createdAt.toISOString(), expires_at: expiresAt.toISOString() };
}
