import {
  type Caller,
  childKeyTime,
  DAY_MS,
  DEFAULT_SOURCE,
  generationIdFloor,
  type getOperatorUsage,
  type InputOf,
  isSpender,
  MAX_CHILD_KEY_SECONDS,
  ToolboothError,
} from '@toolbooth/contracts';
import { Prisma } from '../generated/client.js';
import { isoDay } from '../limits/periods.js';

export type Filters = Omit<
  InputOf<typeof getOperatorUsage>['input'],
  'group_by' | 'month' | 'limit' | 'cursor'
> & {
  hiddenProjectIds?: string[];
  child_key_id?: string;
};

const { sql } = Prisma;
const MAX_TIME_MS = Date.UTC(9999, 0);
/** Between the replica that makes a child key and those that take its calls. */
const CLOCK_SKEW_MS = 5 * 60_000;

/** Narrows a query to the calls that its reader may see. Every read of activity or usage goes through this. */
export function visibleTo<Query extends Filters>(reader: Caller, query: Query): Query {
  if (isSpender(reader)) {
    const { organizationId: organization_id, projectId: project_id, child } = reader;
    return { ...query, organization_id, project_id, ...(child && { child_key_id: child.id }) };
  }
  return reader.kind === 'person' ? { ...query, hiddenProjectIds: reader.hiddenProjectIds } : query;
}

/** The SQL conditions for records of single calls or for totals, which name a few columns differently. */
export function conditionsOf(filters: Filters, rows: 'records' | 'totals'): Prisma.Sql {
  const { organization_id, project_id, hiddenProjectIds, tool, provider, billing_mode, source } = filters;
  const { key_id, child_key_id, app_id, trust_id, user_id, user, tag } = filters;
  const upstream = rows === 'records' ? sql`coalesce(served_by, provider)` : sql`upstream`;
  const conditions = [
    sql`true`,
    organization_id && sql`organization_id = ${organization_id}`,
    project_id && sql`project_id = ${project_id}`,
    hiddenProjectIds?.length && sql`project_id <> ALL (${hiddenProjectIds}::text[])`,
    tool && sql`tool IN (${tool}, ${tool.replaceAll('-', '_')})`,
    provider && sql`${upstream} = ${provider}`,
    billing_mode && sql`is_byok = ${billing_mode === 'byok'}`,
    source && hasTitle(source),
    key_id && sql`spender_kind = 'key' AND spender_id = ${key_id}`,
    app_id && sql`spender_kind = 'app' AND spender_id = ${app_id}`,
    child_key_id && madeByChild(child_key_id, rows),
    trust_id && sql`spender_kind = 'trust' AND spender_id = ${trust_id}`,
    user_id && sql`user_id = ${user_id}`,
    user && sql`end_user = ${user}`,
    tag && (rows === 'records' ? sql`${tag} = ANY (tags)` : sql`tag = ${tag}`),
  ];
  return Prisma.join(conditions.filter(Boolean), ' AND ');
}

export function totalsWithin(filters: Filters, { firstMs, lastMs }: Span): Prisma.Sql {
  return sql`${conditionsOf(filters, 'totals')} AND day BETWEEN ${isoDay(firstMs)} AND ${isoDay(lastMs)}`;
}

/** A child key's id bounds the search to its life. Totals do not name children, so for them this only picks the days. */
export function madeByChild(id: string, rows: 'records' | 'totals'): Prisma.Sql {
  const fromMs = bounded(childKeyTime(id) - CLOCK_SKEW_MS);
  const toMs = bounded(childKeyTime(id) + MAX_CHILD_KEY_SECONDS * 1000 + CLOCK_SKEW_MS);
  return rows === 'records'
    ? sql`child_id = ${id} AND id BETWEEN ${generationIdFloor(fromMs)} AND ${generationIdFloor(toMs)}`
    : sql`day BETWEEN ${isoDay(fromMs)} AND ${isoDay(toMs)}`;
}

export function hasTitle(title: string): Prisma.Sql {
  return sql`coalesce(nullif(source, ''), ${DEFAULT_SOURCE}) = ${title}`;
}

/** The first and last millisecond of a period. */
export interface Span {
  firstMs: number;
  lastMs: number;
}

/** A date stands for its whole UTC day. */
export function spanOf({ from, to }: Pick<Filters, 'from' | 'to'>): Span {
  const firstMs = from === undefined ? 0 : Date.parse(from);
  const lastMs = to === undefined ? MAX_TIME_MS : Date.parse(to) + (to.includes('T') ? 0 : DAY_MS - 1);
  if (from !== undefined && to !== undefined && firstMs > lastMs) {
    throw new ToolboothError('invalid_request', '`from` is after `to`. Swap them.', { param: 'from' });
  }
  return { firstMs: bounded(firstMs), lastMs: bounded(lastMs) };
}

function bounded(atMs: number): number {
  return Math.min(Math.max(atMs, 0), MAX_TIME_MS);
}
