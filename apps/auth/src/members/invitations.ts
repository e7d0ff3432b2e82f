import { Inject, Injectable } from '@nestjs/common';
import { actsAsOperator, type Role, ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { recordOwnAction } from '../audit/audit-log.js';
import { isAtLeast, type Manager, userIdOf } from '../callers/access.js';
import type { Invitation, Organization, User } from '../generated/client.js';
import { Mailer } from '../mail/mailer.js';
import { hashOf, Mint } from '../secrets/mint.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { newId } from '../storage/rows.js';
import { DAY_MS, fromNow, unexpired } from '../time.js';
import { setRole } from './memberships.js';

const LIFE_DAYS = 7;

export type OpenInvitation = Invitation & { organization: Organization };

@Injectable()
export class Invitations {
  constructor(
    private readonly prisma: Prisma,
    private readonly mint: Mint,
    private readonly mailer: Mailer,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  /** Replaces any earlier invitation of this address to this organization. */
  async send(
    caller: Manager,
    organization: Organization,
    email: string,
    role: Role,
  ): Promise<{ invitation: Invitation; url: string; mailed: boolean }> {
    const secret = this.mint.issue('link');
    const invitee = { organizationId: organization.id, email };
    const data = {
      id: newId('inv'),
      role,
      secretHash: hashOf(secret),
      fromOperator: actsAsOperator(caller),
      invitedById: userIdOf(caller),
      createdAt: new Date(),
      expiresAt: fromNow(LIFE_DAYS * DAY_MS),
    };
    const invitation = await this.prisma.invitation.upsert({
      where: { organizationId_email: invitee },
      create: { ...invitee, ...data },
      update: data,
    });
    const url = `${this.settings.TOOLBOOTH_PUBLIC_URL}/auth/invitation/${secret}`;
    const mailed = await this.mailer.send(email, `Join ${organization.name} on Toolbooth`, [
      `You are invited to join ${organization.name} on Toolbooth, with the role of ${role}.`,
      url,
      `The link works once, for ${LIFE_DAYS} days.`,
    ]);
    return { invitation, url, mailed };
  }

  async open(secret: string): Promise<OpenInvitation> {
    const where = { secretHash: hashOf(secret), ...unexpired() };
    const invitation =
      this.mint.isGenuine('link', secret) &&
      (await this.prisma.invitation.findUnique({ where, include: { organization: true } }));
    if (!invitation) throw spent();
    return invitation;
  }
}

/** Uses the invitation up. It never lowers a role that the person already has. */
export async function acceptInvitation(
  transaction: Transaction,
  { id, organizationId, role }: Invitation,
  user: User,
): Promise<void> {
  if ((await transaction.invitation.deleteMany({ where: { id } })).count === 0) throw spent();
  const member = { organizationId, userId: user.id };
  const present = await transaction.membership.findFirst({ where: member });
  if (!isAtLeast(present?.role, role)) await setRole(transaction, member, { role, fromSso: false });
  await recordOwnAction(transaction, user, 'auth.invitations.accept', {
    organizationId,
    targetId: id,
    details: { role },
  });
}

function spent(): ToolboothError {
  return new ToolboothError(
    'not_found',
    'This invitation was used, was withdrawn or has expired. Ask for a new one.',
  );
}
