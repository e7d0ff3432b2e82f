import { Inject, Injectable } from '@nestjs/common';
import {
  actsAsOperator,
  changeRules,
  createTrust,
  deleteTrust,
  type getTrust,
  type InputOf,
  type listTrusts,
  noRules,
  type OutputOf,
  type Page,
  ToolboothError,
  updateTrust,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { audit } from '../audit/audit-log.js';
import { userIdOf } from '../callers/access.js';
import type { Project, Trust, User } from '../generated/client.js';
import { projectsVisibleTo } from '../projects/project-access.js';
import { ProjectsService } from '../projects/projects.service.js';
import { requireBelowQuota } from '../quotas.js';
import { toLimitColumns, toLimitFields } from '../restrictions/limits.js';
import { RuleNamesService } from '../rules/rule-names.service.js';
import { rulesOf } from '../rules/stored-rules.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, type Transaction, violates } from '../storage/prisma.js';
import { found, newestFirst, newId, toPage } from '../storage/rows.js';
import { findOverlapping, lockTrusts, requireNarrowed, requireNoConflict } from './trust-checks.js';

export type TrustResponse = OutputOf<typeof getTrust>;
type TrustRow = Trust & { project: Project; user: User | null };

const include = { project: true, user: true } as const;

/** A change's topic is the trust's project, because it can move a subject between that project's trusts. */
@Injectable()
export class TrustsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly projects: ProjectsService,
    private readonly ruleNames: RuleNamesService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async create(request: InputOf<typeof createTrust>): Promise<TrustResponse> {
    await this.ruleNames.requireKnown(request.input.organization_id, request.input);
    const project = await this.projects.getActive(request, this.prisma);
    return this.commit(project.id, (transaction) => this.createIn(transaction, request));
  }

  /** Call this, `updateIn` and `deleteIn` under `lockTrusts`. */
  async createIn(transaction: Transaction, request: InputOf<typeof createTrust>): Promise<TrustResponse> {
    const { caller, input } = request;
    const { organization_id: organizationId, name, issuer, audience, subject } = input;
    this.requireTrusted(issuer);
    const project = await this.projects.getActive(request, transaction);
    const data = {
      ...{ id: newId('trust'), organizationId, projectId: project.id, userId: userIdOf(caller) },
      ...{ name, issuer, audience, subject },
      ...toLimitColumns(input),
      rules: changeRules(noRules, input),
      requestsPerMinute: input.requests_per_minute,
      rateSetByOperator: typeof input.requests_per_minute === 'number',
    };
    requireBelowQuota('trusts', await transaction.trust.count({ where: { organizationId } }));
    const trust = await transaction.trust.create({ data, include });
    requireNoConflict(trust, await findOverlapping(transaction, trust));
    await audit(transaction, createTrust, request, { targetId: trust.id, targetName: name });
    return this.toResponse(trust);
  }

  async list(
    { caller, input }: InputOf<typeof listTrusts>,
    { trust }: Transaction = this.prisma,
  ): Promise<Page<TrustResponse>> {
    const { organization_id: organizationId, project_id: projectId } = input;
    const where = { organizationId, projectId, project: projectsVisibleTo(caller, organizationId) };
    const trusts = await trust.findMany({ ...newestFirst(input, where), include });
    return toPage(input, trusts.map(this.toResponse));
  }

  async get(request: InputOf<typeof getTrust>): Promise<TrustResponse> {
    return this.toResponse(await findTrust(this.prisma, request));
  }

  async update(request: InputOf<typeof updateTrust>): Promise<TrustResponse> {
    const stored = await findTrust(this.prisma, request);
    await this.ruleNames.requireKnown(request.input.organization_id, request.input, rulesOf(stored));
    return this.commit(stored.projectId, (transaction) => this.updateIn(transaction, request));
  }

  async updateIn(transaction: Transaction, request: InputOf<typeof updateTrust>): Promise<TrustResponse> {
    const { caller, input } = request;
    const { name, issuer, audience, subject, requests_per_minute: rate } = input;
    const byOperator = actsAsOperator(caller);
    const old = await findTrust(transaction, request);
    if (byOperator && issuer !== undefined && issuer !== old.issuer) this.requireTrusted(issuer);
    const data = {
      ...{ name, issuer, audience, subject },
      ...toLimitColumns(input),
      rules: changeRules(rulesOf(old), input),
      requestsPerMinute: rate,
      ...(byOperator && rate !== undefined && { rateSetByOperator: rate !== null }),
    };
    const changed = await transaction.trust.update({ where: { id: old.id }, data, include });
    const overlapping = await findOverlapping(transaction, changed);
    if (!byOperator) requireNarrowed(old, changed, overlapping);
    requireNoConflict(changed, overlapping);
    const [before, after] = [this.toResponse(old), this.toResponse(changed)];
    await audit(transaction, updateTrust, request, { targetName: after.name, before, after });
    return after;
  }

  async delete(request: InputOf<typeof deleteTrust>): Promise<TrustResponse> {
    const { projectId } = await findTrust(this.prisma, request);
    return this.commit(projectId, (transaction) => this.deleteIn(transaction, request));
  }

  async deleteIn(transaction: Transaction, request: InputOf<typeof deleteTrust>): Promise<TrustResponse> {
    const trust = await findTrust(transaction, request);
    await transaction.trust.delete({ where: { id: trust.id } });
    await transaction.appliedResource.deleteMany({ where: { id: trust.id } });
    await audit(transaction, deleteTrust, request, { targetName: trust.name });
    return this.toResponse(trust);
  }

  private async commit(
    projectId: string,
    work: (transaction: Transaction) => Promise<TrustResponse>,
  ): Promise<TrustResponse> {
    try {
      return await this.prisma.commitChange(projectId, async (transaction) => {
        await lockTrusts(transaction);
        return work(transaction);
      });
    } catch (error) {
      if (!violates(error, 'unique')) throw error;
      throw new ToolboothError('conflict', 'This project has a trust of that name. Choose another.', {
        param: 'name',
      });
    }
  }

  private requireTrusted(issuer: string): void {
    const issuers = this.settings.TOOLBOOTH_TRUSTED_ISSUERS;
    if (issuers.includes(issuer)) return;
    throw new ToolboothError(
      'invalid_request',
      `${issuer} is not in TOOLBOOTH_TRUSTED_ISSUERS, which has ${issuers.join(', ') || 'no entry'}. Add it there, exactly as in its tokens.`,
      { param: 'issuer' },
    );
  }

  private readonly toResponse = (trust: TrustRow): TrustResponse => ({
    id: trust.id,
    name: trust.name,
    project_id: trust.projectId,
    issuer: trust.issuer,
    audience: trust.audience,
    subject: trust.subject,
    status: this.statusOf(trust),
    ...toLimitFields(trust),
    ...rulesOf(trust),
    requests_per_minute: trust.requestsPerMinute,
    created_by: trust.user?.email ?? null,
    created_at: trust.createdAt.toISOString(),
    last_used_at: trust.lastUsedAt?.toISOString() ?? null,
  });

  private statusOf({ issuer, project }: TrustRow): TrustResponse['status'] {
    if (!this.settings.TOOLBOOTH_TRUSTED_ISSUERS.includes(issuer)) return 'issuer_not_trusted';
    return project.archived ? 'project_archived' : 'active';
  }
}

async function findTrust(
  { trust }: Transaction,
  { caller, input }: InputOf<typeof getTrust>,
): Promise<TrustRow> {
  const where = { id: input.trust_id, project: projectsVisibleTo(caller, input.organization_id) };
  return found(await trust.findFirst({ where, include }), 'trust');
}
