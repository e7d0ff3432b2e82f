import { Inject, Injectable } from '@nestjs/common';
import {
  createPasswordReset,
  type createSignInLink,
  emailAddress,
  type getMe,
  type InputOf,
  type listPeople,
  type OutputOf,
  type Page,
  type PersonAccess,
  type setUpOwner,
  ToolboothError,
  updateMe,
  updatePerson,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { audit } from '../audit/audit-log.js';
import { isOperator, userIdOf } from '../callers/access.js';
import type { Membership, Organization, User } from '../generated/client.js';
import { setRole, withdrawAccess } from '../members/memberships.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { hashPassword, verifyPassword } from '../passwords/password-hash.js';
import { PasswordLinksService } from '../passwords/password-links.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { containing, found, newestFirst, toPage } from '../storage/rows.js';
import { claimAccount, findOrAddUser } from './accounts.js';

export type PersonResponse = OutputOf<typeof getMe>;
type UserWithMemberships = User & { memberships: (Membership & { organization: Organization })[] };

const include = { memberships: { include: { organization: true }, orderBy: { createdAt: 'asc' } } } as const;

@Injectable()
export class PeopleService {
  constructor(
    private readonly prisma: Prisma,
    private readonly links: PasswordLinksService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async readAccess(ids: string[]): Promise<PersonAccess[]> {
    const users = await this.prisma.user.findMany({
      where: { id: { in: ids }, disabled: false },
      include: { memberships: true },
    });
    return users.map((user) => ({
      id: user.id,
      isOperator: isOperator(user, this.settings.TOOLBOOTH_OPERATORS),
      organizationIds: user.memberships.map(({ organizationId }) => organizationId),
    }));
  }

  async me({ caller }: InputOf<typeof getMe>): Promise<PersonResponse> {
    return this.toResponse(await this.find(caller.id));
  }

  async updateMe(request: InputOf<typeof updateMe>): Promise<PersonResponse> {
    const {
      caller: { id },
      input: { name },
    } = request;
    const before = this.toResponse(await this.find(id));
    const after = { ...before, name };
    await this.prisma.$transaction(async (transaction) => {
      await transaction.user.update({ where: { id }, data: { name } });
      await audit(transaction, updateMe, request, { targetId: id, targetName: after.email, before, after });
    });
    return after;
  }

  async list({ input }: InputOf<typeof listPeople>): Promise<Page<PersonResponse>> {
    const where = { email: containing(input.search) };
    const users = await this.prisma.user.findMany({ ...newestFirst(input, where), include });
    return toPage(input, users.map(this.toResponse));
  }

  async update(request: InputOf<typeof updatePerson>): Promise<PersonResponse> {
    const { user_id: id, disabled } = request.input;
    if (disabled && id === userIdOf(request.caller))
      throw new ToolboothError('conflict', 'You cannot disable yourself. Ask another operator.');
    const before = this.toResponse(await this.find(id));
    const after = { ...before, disabled };
    await this.prisma.commitChange(id, async (transaction) => {
      // Someone who comes back has often been given a new subject by the SSO provider.
      const ssoIdentity = before.disabled && !disabled ? null : undefined;
      await transaction.user.update({ where: { id }, data: { disabled, ssoIdentity } });
      await audit(transaction, updatePerson, request, { targetName: after.email, before, after });
      if (!disabled) return;
      await transaction.session.deleteMany({ where: { userId: id } });
      await transaction.passwordLink.deleteMany({ where: { userId: id } });
      await withdrawAccess(transaction, id);
    });
    return after;
  }

  async resetPassword(
    request: InputOf<typeof createPasswordReset>,
  ): Promise<OutputOf<typeof createPasswordReset>> {
    const user = await this.find(request.input.user_id);
    const { url, expiresAt } = await this.prisma.$transaction(async (transaction) => {
      await audit(transaction, createPasswordReset, request, { targetName: user.email });
      return this.links.create(transaction, user);
    });
    return { url, expires_at: expiresAt.toISOString(), ...(await this.links.mailLink(user, url)) };
  }

  async setUpOwner({
    email,
    password,
    organizationId,
  }: InputOf<typeof setUpOwner>): Promise<OutputOf<typeof setUpOwner>> {
    const { id: userId, emailVerified, passwordHash } = await this.findOrAdd(email);
    const isSetUp = emailVerified && (await verifyPassword(password, passwordHash));
    const newHash = isSetUp ? undefined : await hashPassword(password);
    await this.prisma.commitChange(userId, async (transaction) => {
      await lockOrganization(transaction, organizationId);
      if (newHash) await claimAccount(transaction, userId, newHash);
      await setRole(
        transaction,
        { organizationId, userId },
        { role: 'owner', fromSso: false, roleSetManually: true },
      );
    });
    return { userId };
  }

  async createSignInLink({
    email,
  }: InputOf<typeof createSignInLink>): Promise<OutputOf<typeof createSignInLink>> {
    const { url, expiresAt } = await this.links.create(this.prisma, await this.findOrAdd(email));
    return { url, expiresAt: expiresAt.getTime() };
  }

  private findOrAdd(address: string): Promise<User> {
    const { data: email } = emailAddress.safeParse(address);
    if (!email)
      throw new ToolboothError('invalid_request', 'Give an email address, such as operator@example.com.', {
        param: 'email',
      });
    return findOrAddUser(this.prisma, email);
  }

  private async find(id: string): Promise<UserWithMemberships> {
    return found(await this.prisma.user.findUnique({ where: { id }, include }), 'person', 'user_id');
  }

  private readonly toResponse = (user: UserWithMemberships): PersonResponse => ({
    id: user.id,
    email: user.email,
    name: user.name,
    is_operator: isOperator(user, this.settings.TOOLBOOTH_OPERATORS),
    disabled: user.disabled,
    has_password: user.passwordHash !== null,
    memberships: user.memberships.map(({ organization, role }) => ({
      organization_id: organization.id,
      organization_name: organization.name,
      default_project_id: organization.defaultProjectId,
      role,
    })),
    created_at: user.createdAt.toISOString(),
    signed_in_at: user.signedInAt?.toISOString() ?? null,
  });
}
