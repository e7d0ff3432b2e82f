import { Injectable } from '@nestjs/common';
import {
  DEFAULT_SOURCE,
  type getOperatorUsage,
  type InputOf,
  type OutputOf,
  type UsageGroup,
} from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { type Filters, madeByChild, type Span, totalsWithin } from '../activity/filters.js';
import { Prisma } from '../generated/client.js';

export type UsageQuery = InputOf<typeof getOperatorUsage>['input'];
export type Totals = OutputOf<typeof getOperatorUsage>['items'][number];
/** `position` has one text for each group, and sorts the rows. */
type TotalsRow = Totals & { position: string[] };

const { sql, raw, empty } = Prisma;

/** Each group's field in the API, and the expression on the totals that it groups by. */
const groups: Record<UsageGroup, { field: keyof Totals; by: string; shownAs?: string }> = {
  organization: { field: 'organization_id', by: 'organization_id' },
  month: { field: 'month', by: 'left(totals.day::text, 7)' },
  day: { field: 'day', by: 'totals.day', shownAs: 'day::text' },
  tool: { field: 'tool', by: 'tool' },
  provider: { field: 'provider', by: 'upstream', shownAs: `nullif(upstream, '')` },
  key: { field: 'key_id', by: `CASE WHEN spender_kind = 'key' THEN spender_id END` },
  app: { field: 'app_id', by: `CASE WHEN spender_kind = 'app' THEN spender_id END` },
  trust: { field: 'trust_id', by: `CASE WHEN spender_kind = 'trust' THEN spender_id END` },
  member: { field: 'user_id', by: 'totals.user_id', shownAs: `nullif(user_id, '')` },
  project: { field: 'project_id', by: 'project_id' },
  source: { field: 'source', by: 'totals.source', shownAs: `nullif(source, '')` },
  billing_mode: {
    field: 'billing_mode',
    by: 'is_byok',
    shownAs: `CASE WHEN is_byok THEN 'byok' ELSE 'credits' END`,
  },
  user: { field: 'user', by: 'end_user', shownAs: `nullif(end_user, '')` },
  tag: { field: 'tag', by: 'totals.tag', shownAs: `nullif(tag, '')` },
};

const MAX_CHOICES = 200;
const choices = {
  tool: { table: 'daily_totals', value: 'tool' },
  provider: { table: 'daily_totals', value: 'upstream' },
  source: { table: 'daily_totals', value: `coalesce(nullif(source, ''), '${DEFAULT_SOURCE}')` },
  user: { table: 'label_totals', value: 'end_user' },
  tag: { table: 'label_totals', value: 'tag' },
};
export type Choice = keyof typeof choices;

/** The finer of the two labels that a query groups or filters by. */
export function labelOf(query: UsageQuery): 'tag' | 'user' | undefined {
  return (['tag', 'user'] as const).find(
    (label) => query[label] !== undefined || query.group_by.includes(label),
  );
}

/** The calls with no label are what remains of the daily totals once the labelled ones are taken out. */
function totalsFor(query: UsageQuery & Filters): Prisma.Sql {
  const label = labelOf(query);
  if (query.child_key_id) return totalsOfChild(query.child_key_id, label === 'tag');
  if (!label) return raw('daily_totals');
  const keys =
    'organization_id, day, project_id, spender_kind, spender_id, user_id, tool, upstream, is_byok, source';
  const figures = ['calls', 'errors', 'cost', 'charged', 'provider_cost', 'loss'];
  return raw(`(
    SELECT ${keys}, end_user, tag, ${figures.join()} FROM label_totals ${label === 'user' ? 'WHERE is_first_tag' : ''}
    UNION ALL SELECT ${keys}, '', '', ${figures.join()} FROM daily_totals
    UNION ALL SELECT ${keys}, '', '', -${figures.join(', -')} FROM label_totals WHERE is_first_tag
  )`);
}

/** Totals do not name child keys, so a child's entries stand in for them. */
function totalsOfChild(childId: string, byTag: boolean): Prisma.Sql {
  return sql`(
    SELECT organization_id, created_at::date AS day, project_id, spender_kind, spender_id,
      coalesce(user_id, '') AS user_id, tool, coalesce(served_by, provider, '') AS upstream, is_byok,
      coalesce(source, '') AS source, coalesce(end_user, '') AS end_user, coalesce(tag, '') AS tag,
      1 AS calls, (status = 'failed')::int AS errors, cost, charged, provider_cost, loss
    FROM entries LEFT JOIN entry_details USING (organization_id, id) LEFT JOIN unnest(tags) AS tag ON ${byTag}::boolean
    WHERE ${madeByChild(childId, 'records')}
  )`;
}

@Injectable()
export class UsageRepository {
  constructor(private readonly database: Database) {}

  /** Up to `limit` + 1 rows whose position is past `after`. */
  async sumTotals(query: UsageQuery, span: Span, after: string[] | undefined): Promise<TotalsRow[]> {
    const chosen = query.group_by.map((group) => groups[group]);
    const fields = chosen.map(({ field, by, shownAs = by }) => `${shownAs} AS "${field}"`);
    // `~` sorts a null after every id.
    const positions = chosen.map(({ by }) => `coalesce((${by})::text, '~') COLLATE "C"`);
    const position = raw(`ARRAY[${positions.join(', ')}]`);
    const { text, values } = sql`
      SELECT ${raw(fields.join(', '))}, ${position} AS position,
        sum(calls)::float AS calls, sum(errors)::float AS errors, sum(cost)::bigint AS cost,
        sum(charged)::bigint AS charged, coalesce(sum(cost) FILTER (WHERE is_byok), 0)::bigint AS byok_cost,
        sum(provider_cost)::bigint AS provider_cost, sum(loss)::bigint AS loss
      FROM ${totalsFor(query)} AS totals
      WHERE ${totalsWithin(query, span)}
        ${after ? sql`AND ${position} > ${after}::text[]` : empty}
      GROUP BY ${raw(chosen.map(({ by }) => by).join(', '))} HAVING sum(calls) > 0
      ORDER BY position LIMIT ${query.limit + 1}`;
    return (await this.database.pool.query<TotalsRow>(text, values)).rows;
  }

  async findMostUsed(choice: Choice, filters: Filters, span: Span): Promise<string[]> {
    const { table, value } = choices[choice];
    const { text, values } = sql`
      SELECT ${raw(value)} AS value FROM ${raw(table)} WHERE ${totalsWithin(filters, span)} AND ${raw(value)} <> ''
      GROUP BY 1 ORDER BY sum(calls) DESC, 1 LIMIT ${MAX_CHOICES}`;
    const { rows } = await this.database.pool.query<{ value: string }>(text, values);
    return rows.map((row) => row.value).sort((one, other) => one.localeCompare(other, 'en'));
  }
}
