import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  changeRules,
  configureOrganization,
  createOrganization,
  getAccount,
  type getOrganization,
  type InputOf,
  type listOrganizations,
  noRules,
  type organizationExists,
  type OutputOf,
  type Page,
  updateAccount,
  updateOrganization,
} from '@toolbooth/contracts';
import { audit } from '../audit/audit-log.js';
import type { Organization } from '../generated/client.js';
import { InvitationsService } from '../invitations/invitations.service.js';
import { refuseTakenSlug, slugTaken } from '../names/slugs.js';
import { RuleNamesService } from '../rules/rule-names.service.js';
import { rulesOf } from '../rules/stored-rules.js';
import { ssoGroupsOf } from '../sso/group-rules.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { containing, newestFirst, newId, toPage } from '../storage/rows.js';
import { addOrganization } from './add-organization.js';
import { findOrganization, lockOrganization } from './organizations.repository.js';

export type OrganizationResponse = OutputOf<typeof getOrganization>;

@Injectable()
export class OrganizationsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly invitations: InvitationsService,
    private readonly ruleNames: RuleNamesService,
    private readonly bus: Bus,
  ) {}

  async create(request: InputOf<typeof createOrganization>): Promise<OutputOf<typeof createOrganization>> {
    const { caller, input } = request;
    const { plan, owner_email: email } = input;
    const id = newId('org');
    await this.ruleNames.requireKnown(id, input);
    await this.requireUnusedSlug(id, input.slug);
    // Billing goes first, so that a mistyped plan leaves no organization behind.
    const account = await this.bus.request(updateAccount, { caller, input: { organization_id: id, plan } });

    const owner = email ? await this.prisma.user.findUnique({ where: { email, emailVerified: true } }) : null;
    const organization = await this.prisma.commitChange(owner?.id ?? id, (transaction) =>
      this.createIn(transaction, request, id, owner?.id),
    );
    const invitation =
      email && !owner
        ? await this.invitations.create({ caller, input: { organization_id: id, email, role: 'owner' } })
        : null;
    return { ...organization, plan: account.plan, invitation_url: invitation?.url ?? null };
  }

  /** Leaves the plan and the invitation to the caller. */
  async createIn(
    transaction: Transaction,
    request: InputOf<typeof createOrganization>,
    id: string,
    ownerId?: string,
  ): Promise<OrganizationResponse> {
    const { name, slug, sso_groups: groups } = request.input;
    await audit(transaction, createOrganization, request, {
      organizationId: id,
      targetId: id,
      targetName: name,
    });
    const rules = changeRules(noRules, request.input);
    return toResponse(
      await addOrganization(transaction, { id, name, slug, ssoGroups: groups ?? {}, rules, ownerId }),
    );
  }

  async list({ input }: InputOf<typeof listOrganizations>): Promise<Page<OrganizationResponse>> {
    const { search } = input;
    const where = search
      ? { OR: [{ name: containing(search) }, { slug: containing(search) }, { id: search }] }
      : {};
    const organizations = await this.prisma.organization.findMany(newestFirst(input, where));
    return toPage(input, organizations.map(toResponse));
  }

  async get(
    { input }: InputOf<typeof getOrganization>,
    database: Transaction = this.prisma,
  ): Promise<OrganizationResponse> {
    return toResponse(await findOrganization(database, input.organization_id));
  }

  update(request: InputOf<typeof updateOrganization>): Promise<OrganizationResponse> {
    return this.prisma.commitChange(request.input.organization_id, (transaction) =>
      this.updateIn(transaction, request),
    );
  }

  async updateIn(
    transaction: Transaction,
    request: InputOf<typeof updateOrganization>,
  ): Promise<OrganizationResponse> {
    const {
      organization_id: id,
      name,
      store_arguments: storeArguments,
      store_results: storeResults,
    } = request.input;
    const before = toResponse(await lockOrganization(transaction, id));
    const data = { name, storeArguments, storeResults };
    const after = toResponse(await transaction.organization.update({ where: { id }, data }));
    await audit(transaction, updateOrganization, request, { targetName: after.name, before, after });
    return after;
  }

  async configure(
    request: InputOf<typeof configureOrganization>,
  ): Promise<OutputOf<typeof configureOrganization>> {
    const { caller, input } = request;
    const { organization_id: id } = input;
    const stored = await this.get(request);
    await this.ruleNames.requireKnown(id, input, stored);
    await this.requireUnusedSlug(id, input.slug);

    // Billing goes first, so that a mistyped plan changes no rule.
    const fields = Object.entries(input);
    const accountFields = fields.filter(([field]) => field in updateAccount.input.shape);
    const account = await this.bus.request(accountFields.length > 1 ? updateAccount : getAccount, {
      caller,
      input: { ...Object.fromEntries(accountFields), organization_id: id },
    });
    const organization =
      fields.length === accountFields.length
        ? stored
        : await this.prisma.commitChange(id, (transaction) => this.configureIn(transaction, request));
    return { ...organization, ...account };
  }

  /** Leaves the account's fields to the caller. */
  async configureIn(
    transaction: Transaction,
    request: InputOf<typeof configureOrganization>,
  ): Promise<OrganizationResponse> {
    const { organization_id: id, slug, sso_groups: groups, suspended } = request.input;
    const before = toResponse(await lockOrganization(transaction, id));
    const rules = changeRules(before, request.input);
    const data = { slug, ssoGroups: groups === null ? {} : groups, suspended, rules };
    const after = toResponse(
      await transaction.organization.update({ where: { id }, data }).catch(refuseTakenSlug('organization')),
    );
    await audit(transaction, configureOrganization, request, { targetName: after.name, before, after });
    return after;
  }

  async exists({ organizationId }: InputOf<typeof organizationExists>): Promise<boolean> {
    return (await this.prisma.organization.count({ where: { id: organizationId } })) > 0;
  }

  /** The index would refuse it too, but only after billing has made its part of the change. */
  private async requireUnusedSlug(id: string, slug: string | null | undefined): Promise<void> {
    if (slug && (await this.prisma.organization.count({ where: { slug, id: { not: id } } })) > 0)
      throw slugTaken('organization');
  }
}

function toResponse(organization: Organization): OrganizationResponse {
  return {
    id: organization.id,
    name: organization.name,
    slug: organization.slug,
    sso_groups: ssoGroupsOf(organization),
    default_project_id: organization.defaultProjectId,
    store_arguments: organization.storeArguments,
    suspended: organization.suspended,
    store_results: organization.storeResults,
    ...rulesOf(organization),
    created_at: organization.createdAt.toISOString(),
  };
}
