import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  getOperatorUsage,
  getOrganizationUsage,
  getUsage,
  type InputOf,
  type OutputOf,
  type UsageGroup,
} from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { numberIn, pageOf } from '@toolbooth/service';
import { conditionsOf, spanOf } from '../activity/filters.js';
import { Clock } from '../clock.js';
import { Prisma } from '../generated/client.js';
import { isoDay, monthStartMs } from '../limits/periods.js';

type Report = OutputOf<typeof getOperatorUsage>;
type Totals = Report['items'][number];

const { sql, raw } = Prisma;

/** The columns that each group is made by, and the field that shows it. */
const groups: Record<UsageGroup, { by: string; shown: string }> = {
  organization: { by: 'organization_id', shown: 'organization_id' },
  day: { by: 'daily_totals.day', shown: 'day::text' },
  tool: { by: 'tool', shown: 'tool' },
  provider: { by: 'upstream', shown: `nullif(upstream, '') AS provider` },
  key: spenderGroup('key'),
  app: spenderGroup('app'),
  member: { by: 'daily_totals.user_id', shown: `nullif(user_id, '') AS user_id` },
  project: { by: 'project_id', shown: 'project_id' },
  source: { by: 'daily_totals.source', shown: `nullif(source, '') AS source` },
  billing_mode: { by: 'is_byok', shown: `CASE WHEN is_byok THEN 'byok' ELSE 'credits' END AS billing_mode` },
};

function spenderGroup(kind: 'key' | 'app'): { by: string; shown: string } {
  const by = `CASE WHEN spender_kind = '${kind}' THEN spender_id END`;
  return { by, shown: `${by} AS ${kind}_id` };
}

const customerSums = `sum(calls)::float AS calls, sum(errors)::float AS errors, sum(cost)::bigint AS cost,
  sum(charged)::bigint AS charged, coalesce(sum(cost) FILTER (WHERE is_byok), 0)::bigint AS byok_cost`;
const operatorSums = `${customerSums}, sum(provider_cost)::bigint AS provider_cost, sum(loss)::bigint AS loss`;

@Controller()
export class UsageController {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  @Handles(getUsage)
  ofProject({ caller, input }: InputOf<typeof getUsage>): Promise<OutputOf<typeof getUsage>> {
    return this.total(
      { ...input, organization_id: caller.organizationId, project_id: caller.projectId },
      customerSums,
    );
  }

  @Handles(getOrganizationUsage)
  ofOrganization({ input }: InputOf<typeof getOrganizationUsage>): Promise<OutputOf<typeof getUsage>> {
    return this.total(input, customerSums);
  }

  @Handles(getOperatorUsage)
  ofEveryone({ input }: InputOf<typeof getOperatorUsage>): Promise<Report> {
    return this.total(input, operatorSums);
  }

  /** Rows are in the order of their groups, which new calls do not change, so paging stays true. */
  private async total(query: InputOf<typeof getOperatorUsage>['input'], sums: string): Promise<Report> {
    const span = spanOf(query);
    const lastMs = query.to === undefined ? this.clock.now() : span.lastMs;
    const firstMs = query.from === undefined ? monthStartMs(lastMs) : span.firstMs;
    const chosen = query.group_by.map((group) => groups[group]);
    const by = raw(chosen.map((group) => group.by).join(', '));
    const skip = numberIn(query.cursor) ?? 0;
    const { text, values } = sql`
      SELECT ${raw(chosen.map(({ shown }) => shown).join(', '))}, ${raw(sums)} FROM daily_totals
      WHERE ${conditionsOf(query, 'daily_totals')} AND day BETWEEN ${isoDay(firstMs)} AND ${isoDay(lastMs)}
      GROUP BY ${by} ORDER BY ${by} OFFSET ${skip} LIMIT ${query.limit + 1}`;
    const { rows } = await this.database.pool.query<Totals>(text, values);
    return pageOf(
      rows,
      query.limit,
      () => String(skip + query.limit),
      (row) => row,
    );
  }
}
