import { Controller, Inject } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createPasswordReset,
  getMe,
  type InputOf,
  listPeople,
  type OutputOf,
  type Page,
  ToolboothError,
  updatePerson,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { isOperator, userIdOf } from '../callers/access.js';
import type { Membership, Organization, User } from '../generated/client.js';
import { withdrawAccess } from '../members/memberships.js';
import type { AuthSettings } from '../settings.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { containing, found, newestFirst, toPage } from '../storage/rows.js';
import { PasswordLinks } from './password-links.js';

type ShownPerson = OutputOf<typeof getMe>;
type UserWithMemberships = User & { memberships: (Membership & { organization: Organization })[] };

const include = { memberships: { include: { organization: true }, orderBy: { createdAt: 'asc' } } } as const;

@Controller()
export class PeopleController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly passwordLinks: PasswordLinks,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  @Handles(getMe)
  async me({ caller }: InputOf<typeof getMe>): Promise<ShownPerson> {
    return this.show(await this.find(caller.id));
  }

  @Handles(listPeople)
  async list({ input }: InputOf<typeof listPeople>): Promise<Page<ShownPerson>> {
    const users = await this.prisma.user.findMany({
      ...newestFirst(input, { email: containing(input.search) }),
      include,
    });
    return toPage(input, users.map(this.show));
  }

  @Handles(updatePerson)
  async update({
    caller,
    input: { user_id: id, disabled },
  }: InputOf<typeof updatePerson>): Promise<ShownPerson> {
    if (disabled && id === userIdOf(caller))
      throw new ToolboothError('conflict', 'You cannot disable yourself. Ask another operator.');
    const user = await this.find(id);
    await this.changes.commit(id, async (transaction) => {
      // Someone who comes back has often been given a new subject by the SSO provider.
      const ssoIdentity = user.disabled && !disabled ? null : undefined;
      await transaction.user.update({ where: { id }, data: { disabled, ssoIdentity } });
      if (!disabled) return;
      await transaction.session.deleteMany({ where: { userId: id } });
      await transaction.passwordLink.deleteMany({ where: { userId: id } });
      await withdrawAccess(transaction, id);
    });
    return this.show({ ...user, disabled });
  }

  @Handles(createPasswordReset)
  async resetPassword({
    input,
  }: InputOf<typeof createPasswordReset>): Promise<OutputOf<typeof createPasswordReset>> {
    const { url, expiresAt, mailed } = await this.passwordLinks.send(await this.find(input.user_id));
    return { url, expires_at: expiresAt.toISOString(), mailed };
  }

  private async find(id: string): Promise<UserWithMemberships> {
    return found(await this.prisma.user.findUnique({ where: { id }, include }), 'person', 'user_id');
  }

  private readonly show = (user: UserWithMemberships): ShownPerson => ({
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
