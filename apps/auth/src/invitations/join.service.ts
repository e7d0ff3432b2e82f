import { Inject, Injectable } from '@nestjs/common';
import {
  type acceptMyInvitation,
  type InputOf,
  type listMyInvitations,
  type OutputOf,
  type Page,
  ToolboothError,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { auditOwnAction } from '../audit/audit-log.js';
import { isAtLeast } from '../callers/access.js';
import { MailService } from '../common/mail.service.js';
import type { Invitation, User } from '../generated/client.js';
import { setRole } from '../members/memberships.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { hashPassword } from '../passwords/password-hash.js';
import { requirePasswords } from '../passwords/passwords-enabled.guard.js';
import { addUser, claimAccount, requireEnabled } from '../people/accounts.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import {
  invitationNotFound,
  InvitationsService,
  type OpenInvitation,
  toResponse,
} from './invitations.service.js';

/**
 * How the invited person gets in if the address has an account that they may not have made:
 * - `claim`: an operator sent the link, which proves the address as their password link would.
 * - `mail`: they prove the address with a password link.
 * - `other_address`: nothing can prove it, so they join with another.
 */
type Recovery = 'claim' | 'mail' | 'other_address';

export type MyInvitationResponse = OutputOf<typeof acceptMyInvitation>;

export interface JoinState {
  invitation: OpenInvitation;
  signedIn: User | undefined;
  /** The account that has the invited address. */
  account: User | null;
  recovery: Recovery | undefined;
}

/** Accepts invitations. An admin sees the links that they send, so theirs never open an existing account. */
@Injectable()
export class JoinService {
  constructor(
    private readonly prisma: Prisma,
    private readonly invitations: InvitationsService,
    private readonly mail: MailService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async stateOf(secret: string, signedIn: User | undefined): Promise<JoinState> {
    const invitation = await this.invitations.findBySecret(secret);
    const account = await this.prisma.user.findUnique({ where: { email: invitation.email } });
    const isRecoverable = account?.emailVerified === false && this.settings.TOOLBOOTH_PASSWORDS;
    return {
      invitation,
      signedIn,
      account,
      recovery: isRecoverable ? this.recoveryFor(invitation) : undefined,
    };
  }

  async listMine({ caller }: InputOf<typeof listMyInvitations>): Promise<Page<MyInvitationResponse>> {
    const user = await this.prisma.user.findUniqueOrThrow({ where: { id: caller.id } });
    return { items: (await this.invitations.findFor(user)).map(toMyResponse), nextCursor: null };
  }

  async acceptMine({ caller, input }: InputOf<typeof acceptMyInvitation>): Promise<MyInvitationResponse> {
    const user = await this.prisma.user.findUniqueOrThrow({ where: { id: caller.id } });
    const invitation = (await this.invitations.findFor(user)).find(({ id }) => id === input.invitation_id);
    if (!invitation) throw invitationNotFound();
    await this.joinSignedIn(invitation, user);
    return toMyResponse(invitation);
  }

  async joinSignedIn(invitation: Invitation, user: User): Promise<void> {
    await this.prisma.commitChange(user.id, (transaction) => accept(transaction, invitation, user));
  }

  async joinWithPassword(
    { invitation, account, recovery }: JoinState,
    { email = invitation.email, password }: { email?: string; password: string },
  ): Promise<User> {
    requirePasswords(this.settings);
    const passwordHash = await hashPassword(password);
    if (account && recovery === 'claim') return this.claim(invitation, account, passwordHash);
    if (account && (recovery !== 'other_address' || email === invitation.email))
      throw new ToolboothError('forbidden', `Sign in as ${invitation.email} to accept.`);
    const address = account
      ? { email, emailVerified: false }
      : { email: invitation.email, emailVerified: invitation.fromOperator };
    return this.prisma.$transaction(async (transaction) => {
      const user = await addUser(transaction, { ...address, passwordHash });
      await accept(transaction, invitation, user);
      return user;
    });
  }

  private claim(invitation: Invitation, account: User, passwordHash: string): Promise<User> {
    requireEnabled(account);
    return this.prisma.commitChange(account.id, async (transaction) => {
      await accept(transaction, invitation, account);
      await auditOwnAction(transaction, account, 'auth.people.claimAccount', {
        details: { method: 'invitation' },
      });
      return claimAccount(transaction, account.id, passwordHash);
    });
  }

  private recoveryFor({ fromOperator }: Invitation): Recovery {
    if (fromOperator) return 'claim';
    return this.mail.isEnabled ? 'mail' : 'other_address';
  }
}

function toMyResponse(invitation: OpenInvitation): MyInvitationResponse {
  const { id, name } = invitation.organization;
  return { ...toResponse(invitation), organization_id: id, organization_name: name };
}

/** Deletes the invitation and gives its role. It never lowers a role that the person already has. */
async function accept(
  transaction: Transaction,
  { id, organizationId, email, role }: Invitation,
  user: User,
): Promise<void> {
  await lockOrganization(transaction, organizationId);
  if ((await transaction.invitation.deleteMany({ where: { id } })).count === 0) throw invitationNotFound();
  const member = { organizationId, userId: user.id };
  const current = await transaction.membership.findFirst({ where: member });
  if (!isAtLeast(current?.role, role))
    await setRole(transaction, member, { role, fromSso: false, roleSetManually: true });
  const facts = { organizationId, targetId: id, targetName: email, details: { role } };
  await auditOwnAction(transaction, user, 'auth.invitations.accept', facts);
}
