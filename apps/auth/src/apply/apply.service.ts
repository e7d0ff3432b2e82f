import { Injectable } from '@nestjs/common';
import {
  actsAsOperator,
  type AppliedChange,
  applyTeams,
  type InputOf,
  type OutputOf,
  ToolboothError,
} from '@toolbooth/contracts';
import { ChangeFeed } from '@toolbooth/database';
import { retry } from '@toolbooth/service';
import { audit } from '../audit/audit-log.js';
import { actsAs } from '../callers/access.js';
import type { Organization } from '../generated/client.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { lockTrusts } from '../trusts/trust-checks.js';
import { allowPauses, tryTakeTurn } from './apply.repository.js';
import { OrganizationStepsService } from './organization-steps.service.js';
import { ProjectStepsService } from './project-steps.service.js';
import { type PlacedProject, Run, within } from './run.js';
import { TrustStepsService } from './trust-steps.service.js';

/** Together they stay below the gateway's deadline for a management call. */
const TURN_TIMEOUT_MS = 15_000;
const RUN_TIMEOUT_MS = 40_000;
const TURN_POLL_MS = 100;

type Request = InputOf<typeof applyTeams>;
type Known = Pick<Organization, 'id' | 'slug'>;

const anotherRun = new ToolboothError('tools_unavailable', 'Another run is in progress. Try again shortly.');

class DryRun extends Error {
  constructor(readonly changes: AppliedChange[]) {
    super('Rolls a dry run back');
  }
}

/**
 * Applies a file in one transaction, through the code that the single calls use. So a fault anywhere changes nothing,
 * and a dry run is a real run that is rolled back.
 */
@Injectable()
export class ApplyService {
  constructor(
    private readonly prisma: Prisma,
    private readonly feed: ChangeFeed,
    private readonly organizations: OrganizationStepsService,
    private readonly projects: ProjectStepsService,
    private readonly trusts: TrustStepsService,
  ) {}

  async apply(request: Request): Promise<OutputOf<typeof applyTeams>> {
    const attempt = (): Promise<AppliedChange[]> =>
      this.prisma.$transaction((transaction) => this.applyIn(transaction, request), {
        timeout: RUN_TIMEOUT_MS,
      });
    try {
      const changes = await retry(attempt, {
        shouldRetry: (error) => error === anotherRun,
        delayMs: TURN_POLL_MS,
        deadline: Date.now() + TURN_TIMEOUT_MS,
      });
      await this.feed.publish();
      return { changes };
    } catch (error) {
      if (error instanceof DryRun) return { changes: error.changes };
      throw error;
    }
  }

  private async applyIn(transaction: Transaction, request: Request): Promise<AppliedChange[]> {
    const { caller, input } = request;
    const known = await lock(transaction, request);
    const applied = await transaction.appliedResource.findMany({
      where: { organizationId: { in: known.map(({ id }) => id) } },
    });
    const run = new Run(transaction, caller, input.prune === true, applied);

    const projects = new Map<string, PlacedProject[]>();
    for (const [index, { projects: entries, ...written }] of input.organizations.entries()) {
      const entry = `organizations.${index}`;
      const existingId = known.find(({ slug }) => slug === written.slug)?.id;
      const id = await within(entry, () => this.organizations.apply(run, written, existingId));
      projects.set(id, await this.projects.apply(run, { id, entry, path: written.slug }, entries ?? []));
    }
    for (const { id, slug } of known.filter((each) => !projects.has(each.id))) {
      if (run.mayPrune(id)) await this.organizations.prune(run, id);
      projects.set(id, await this.projects.apply(run, { id, entry: 'organizations', path: slug ?? id }, []));
    }
    await this.trusts.apply(run, projects);
    if (input.dry_run) throw new DryRun(run.changes);

    for (const step of run.lastSteps) await step();
    const changedIds = [...run.changedOrganizationIds];
    if (changedIds.length > 0)
      await audit(transaction, applyTeams, request, {
        organizationId: changedIds.length === 1 ? changedIds[0] : null,
      });
    await this.feed.record(transaction, changedIds);
    return run.changes;
  }
}

/** Takes the lock of the run's queue, and locks the organizations that it names or prunes. */
async function lock(transaction: Transaction, { caller, input }: Request): Promise<Known[]> {
  const isOperator = actsAsOperator(caller);
  // A team's runs have a queue of their own, so that they cannot keep others waiting.
  if (!(await tryTakeTurn(transaction, caller.kind === 'person' && !isOperator ? caller.id : '')))
    throw anotherRun;
  await allowPauses(transaction, RUN_TIMEOUT_MS);
  if (isOperator) await lockTrusts(transaction);

  const slugs = input.organizations.map(({ slug }) => slug);
  const prunable =
    isOperator && input.prune
      ? await transaction.appliedResource.findMany({ where: { made: true }, distinct: 'organizationId' })
      : [];
  const known = await transaction.organization.findMany({
    where: {
      OR: [{ slug: { in: slugs } }, { id: { in: prunable.map(({ organizationId }) => organizationId) } }],
    },
    select: { id: true, slug: true },
  });
  const foreign = slugs.findIndex(
    (slug) => !actsAs(caller, 'admin', known.find((each) => each.slug === slug)?.id ?? ''),
  );
  if (foreign >= 0)
    throw new ToolboothError(
      'forbidden',
      `This takes the admin role in "${String(slugs[foreign])}". Only the operator can add an organization, or give one a slug.`,
      { param: `organizations.${foreign}.slug` },
    );
  // Sign-ins lock in the same order.
  for (const id of known.map((each) => each.id).sort()) await lockOrganization(transaction, id);
  return known;
}
