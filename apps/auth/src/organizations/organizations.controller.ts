import { Controller } from '@nestjs/common';
import { Bus, Handles } from '@toolbooth/bus';
import {
  createOrganization,
  getOrganization,
  type InputOf,
  listOrganizations,
  organizationExists,
  type OutputOf,
  type Page,
  updateAccount,
  updateOrganization,
} from '@toolbooth/contracts';
import type { Organization } from '../generated/client.js';
import { Invitations } from '../members/invitations.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { containing, newestFirst, newId, toPage } from '../storage/rows.js';
import { addOrganization, Organizations } from './organizations.js';

type ShownOrganization = OutputOf<typeof getOrganization>;

@Controller()
export class OrganizationsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly organizations: Organizations,
    private readonly invitations: Invitations,
    private readonly bus: Bus,
  ) {}

  @Handles(createOrganization)
  async create({
    caller,
    input,
  }: InputOf<typeof createOrganization>): Promise<OutputOf<typeof createOrganization>> {
    const { name, plan, owner_email: email } = input;
    const id = newId('org');
    // Billing goes first, so that a mistyped plan leaves no organization behind.
    const account = await this.bus.request(updateAccount, { caller, input: { organization_id: id, plan } });

    const owner = email ? await this.prisma.user.findUnique({ where: { email, emailVerified: true } }) : null;
    const organization = await this.changes.commit(owner?.id ?? id, (transaction) =>
      addOrganization(transaction, { id, name, ownerId: owner?.id }),
    );
    const invitation =
      email && !owner ? await this.invitations.send(caller, organization, email, 'owner') : null;
    return { ...showOrganization(organization), plan: account.plan, invitation_url: invitation?.url ?? null };
  }

  @Handles(listOrganizations)
  async list({ input }: InputOf<typeof listOrganizations>): Promise<Page<ShownOrganization>> {
    const where = { OR: [{ name: containing(input.search) }, { id: input.search }] };
    const organizations = await this.prisma.organization.findMany(
      newestFirst(input, input.search ? where : {}),
    );
    return toPage(input, organizations.map(showOrganization));
  }

  @Handles(getOrganization)
  async get({ input }: InputOf<typeof getOrganization>): Promise<ShownOrganization> {
    return showOrganization(await this.organizations.get(input.organization_id));
  }

  @Handles(updateOrganization)
  async update({ input }: InputOf<typeof updateOrganization>): Promise<ShownOrganization> {
    const { id } = await this.organizations.get(input.organization_id);
    const data = { name: input.name, storeArguments: input.store_arguments };
    return showOrganization(
      await this.changes.commit(id, ({ organization }) => organization.update({ where: { id }, data })),
    );
  }

  @Handles(organizationExists)
  async exists({ organizationId }: InputOf<typeof organizationExists>): Promise<boolean> {
    return (await this.prisma.organization.count({ where: { id: organizationId } })) > 0;
  }
}

function showOrganization(organization: Organization): ShownOrganization {
  return {
    id: organization.id,
    name: organization.name,
    default_project_id: organization.defaultProjectId,
    store_arguments: organization.storeArguments,
    created_at: organization.createdAt.toISOString(),
  };
}
