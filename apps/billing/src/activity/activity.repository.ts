import { Injectable } from '@nestjs/common';
import { generationIdFloor } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { type DailyTotal, Prisma, type Refusal } from '../generated/client.js';
import { queryModels } from '../rows.js';
import { conditionsOf, type Filters, hasTitle, type Span, totalsWithin } from './filters.js';
import { type ActivityRecord, type LabelledEntry, recordOfEntry, recordOfRefusal } from './record.js';

export interface ActivityFilters extends Filters {
  id?: string;
  status?: ActivityRecord['status'];
  /** Gateways of 0.1 leave this out, and cannot read a refusal. */
  refused?: boolean;
}
export type IdRange = Pick<DailyTotal, 'firstId' | 'lastId'> & { organizationIds: string[] };

interface FeedItem {
  position: number;
  organizationId: string;
  id: string;
}

const { sql, empty } = Prisma;

const labelledEntries = sql`
  SELECT entries.*, end_user, tags FROM entries LEFT JOIN entry_details USING (organization_id, id)`;

/** Reads entries and refusals as records. `beforeId` is where a page of the newest first goes on. */
@Injectable()
export class ActivityRepository {
  constructor(private readonly database: Database) {}

  /** For each day that may have a matching entry, newest first, the range of ids that holds them all. */
  findIdRanges(filters: ActivityFilters, span: Span, maxDays: number): Promise<IdRange[]> {
    // A record keeps its own values even where the totals count them as `other`.
    const { source: title, user, tag, ...exact } = filters;
    const matching = totalsWithin(exact, span);
    const labelled = sql`
      SELECT organization_id, day FROM label_totals WHERE ${matching}
        ${user === undefined ? empty : sql`AND end_user IN (${user}, 'other')`}
        ${tag === undefined ? empty : sql`AND tag IN (${tag}, 'other')`}`;
    return this.select(sql`
      SELECT min(first_id) AS first_id, max(last_id) AS last_id, array_agg(DISTINCT organization_id) AS organization_ids
      FROM daily_totals WHERE ${matching}
        ${title === undefined ? empty : sql`AND (${hasTitle(title)} OR source = 'other')`}
        ${(user ?? tag) ? sql`AND (organization_id, day) IN (${labelled})` : empty}
        ${filters.status === 'failed' ? sql`AND errors > 0` : empty}
      GROUP BY day ORDER BY day DESC LIMIT ${maxDays}`);
  }

  /** Entries are indexed by organization, so it takes the newest of each and then the newest of those. */
  async findNewestEntries(
    filters: ActivityFilters,
    span: Span,
    range: IdRange,
    limit: number,
    beforeId?: string,
  ): Promise<ActivityRecord[]> {
    const inRange = sql`BETWEEN ${range.firstId} AND ${range.lastId}`;
    const entries = await this.select<LabelledEntry>(sql`
      SELECT entry.* FROM unnest(${range.organizationIds}::text[]) AS wanted (owner_id), LATERAL (
        ${labelledEntries} WHERE organization_id = owner_id AND id ${inRange}
          AND ${entryConditions(filters, span)} ${before(beforeId)}
        ORDER BY id DESC LIMIT ${limit}
      ) AS entry ORDER BY id DESC LIMIT ${limit}`);
    return entries.map(recordOfEntry);
  }

  async findNewestRefusals(
    filters: ActivityFilters,
    span: Span,
    limit: number,
    beforeId?: string,
  ): Promise<ActivityRecord[]> {
    const refusals = await this.select<Refusal>(sql`
      SELECT * FROM refusals WHERE ${refusalConditions(filters, span)} ${before(beforeId)}
      ORDER BY id DESC LIMIT ${limit}`);
    return refusals.map(recordOfRefusal);
  }

  /** In no order. */
  async findByKeys(
    keys: Omit<FeedItem, 'position'>[],
    filters: ActivityFilters,
    span: Span,
  ): Promise<ActivityRecord[]> {
    const each = (select: Prisma.Sql, conditions: Prisma.Sql): Prisma.Sql => sql`
      SELECT found.*
      FROM unnest(${keys.map((key) => key.organizationId)}::text[], ${keys.map((key) => key.id)}::text[])
        AS wanted (owner_id, wanted_id),
        LATERAL (${select} WHERE organization_id = owner_id AND id = wanted_id AND ${conditions} OFFSET 0) AS found`;
    const entries = await this.select<LabelledEntry>(each(labelledEntries, entryConditions(filters, span)));
    const refusals = await this.select<Refusal>(
      each(sql`SELECT * FROM refusals`, refusalConditions(filters, span)),
    );
    return [...entries.map(recordOfEntry), ...refusals.map(recordOfRefusal)];
  }

  /** The next items of the feed, in order. It skips the stretches that hold only calls from before `fromMs`. */
  readFeed(afterPosition: number, fromMs: number, limit: number): Promise<FeedItem[]> {
    return this.select(sql`
      SELECT position::float, organization_id, id
      FROM (
        -- Counted here, once: for each item, Postgres would decompress the whole array again.
        SELECT *, last_position - cardinality(ids) AS position_before
        FROM activity_feed WHERE last_position > ${afterPosition} AND last_id >= ${generationIdFloor(fromMs)}
        ORDER BY last_position LIMIT ${limit}
      ) AS stretch, LATERAL (
        SELECT position_before + place AS position, organization_id, id
        FROM unnest(organization_ids, ids) WITH ORDINALITY AS item (organization_id, id, place) OFFSET 0
      ) AS item
      WHERE position > ${afterPosition} ORDER BY last_position, item.position LIMIT ${limit}`);
  }

  private select<Model>({ text, values }: Prisma.Sql): Promise<Model[]> {
    return queryModels(this.database.pool, { text }, values);
  }
}

function before(id: string | undefined): Prisma.Sql {
  return id === undefined ? empty : sql`AND id < ${id}`;
}

function recordConditions(filters: ActivityFilters, { firstMs, lastMs }: Span): Prisma.Sql {
  return sql`${conditionsOf(filters, 'records')}
    AND id >= ${generationIdFloor(firstMs)} AND id < ${generationIdFloor(lastMs + 1)}
    ${filters.id === undefined ? empty : sql`AND id = ${filters.id}`}`;
}

function entryConditions(filters: ActivityFilters, span: Span): Prisma.Sql {
  const { status } = filters;
  if (status === 'refused') return sql`false`;
  return sql`${recordConditions(filters, span)} ${status === undefined ? empty : sql`AND status = ${status}`}`;
}

function refusalConditions(filters: ActivityFilters, span: Span): Prisma.Sql {
  const { refused, status = 'refused', provider, billing_mode } = filters;
  return refused && status === 'refused' && !provider && !billing_mode
    ? recordConditions(filters, span)
    : sql`false`;
}
