import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  generationIdFloor,
  generationTime,
  getGeneration,
  getOrganizationGeneration,
  type InputOf,
  isGenerationId,
  listActivity,
  listOrganizationActivity,
  type OutputOf,
  type Page,
  ToolboothError,
} from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { badCursor, pageOf } from '@toolbooth/service';
import { queryModels } from '../commit/rows.js';
import { type DailyTotal, type Entry, Prisma as Sql } from '../generated/client.js';
import { DAY_MS, dayOf, isoDay } from '../limits/periods.js';
import { Prisma } from '../prisma.js';
import { conditionsOf, spanOf } from './filters.js';
import { type ActivityRecord, type ListedEntry, toRecord } from './record.js';

type Query = InputOf<typeof listOrganizationActivity>['input'];
type Stretch = Pick<DailyTotal, 'firstId' | 'lastId'>;
type RecordInFull = OutputOf<typeof getGeneration>;

const { sql, empty } = Sql;

const listedColumns = sql`id, created_at, tool, provider, served_by, status, error, is_byok, cost, charged, cached,
  latency_ms, attempts, source, spender_kind, spender_id, user_id, project_id`;

@Controller()
export class ActivityController {
  constructor(
    private readonly prisma: Prisma,
    private readonly database: Database,
  ) {}

  @Handles(getGeneration)
  getOfProject({ caller, input }: InputOf<typeof getGeneration>): Promise<RecordInFull> {
    return this.get({ organizationId: caller.organizationId, projectId: caller.projectId, id: input.id });
  }

  @Handles(getOrganizationGeneration)
  getOfOrganization({ input }: InputOf<typeof getOrganizationGeneration>): Promise<RecordInFull> {
    return this.get({ organizationId: input.organization_id, id: input.id });
  }

  @Handles(listActivity)
  listOfProject({ caller, input }: InputOf<typeof listActivity>): Promise<Page<ActivityRecord>> {
    return this.list({ ...input, organization_id: caller.organizationId, project_id: caller.projectId });
  }

  @Handles(listOrganizationActivity)
  listOfOrganization({ input }: InputOf<typeof listOrganizationActivity>): Promise<Page<ActivityRecord>> {
    return this.list(input);
  }

  private async get(
    where: Pick<Entry, 'organizationId' | 'id'> & { projectId?: string },
  ): Promise<RecordInFull> {
    const entry = await this.prisma.entry.findFirst({ where });
    if (!entry) {
      const message =
        'There is no record with this id. A call gets its record when it ends, unless it was refused.';
      throw new ToolboothError('generation_not_found', message, { param: 'id' });
    }
    return { ...toRecord(entry), arguments: JSON.parse(entry.arguments ?? 'null') };
  }

  /** The daily totals say where the matching calls lie, so a rare filter does not read all of history. */
  private async list(query: Query): Promise<Page<ActivityRecord>> {
    const { cursor, limit, status } = query;
    if (cursor !== undefined && !isGenerationId(cursor)) throw badCursor();
    const span = spanOf(query);
    const lastMs = Math.min(span.lastMs, cursor === undefined ? Infinity : generationTime(cursor));

    const entries: ListedEntry[] = [];
    for await (const { firstId, lastId } of this.stretches(query, span.firstMs, lastMs)) {
      const found = await this.select<ListedEntry>(sql`
        SELECT ${listedColumns} FROM entries
        WHERE ${conditionsOf(query, 'entries')} AND id BETWEEN ${firstId} AND ${lastId}
          AND id >= ${generationIdFloor(span.firstMs)} AND id < ${generationIdFloor(lastMs + 1)}
          ${cursor === undefined ? empty : sql`AND id < ${cursor}`}
          ${status === undefined ? empty : sql`AND status = ${status}`}
        ORDER BY id DESC LIMIT ${limit + 1 - entries.length}`);
      if (entries.push(...found) > limit) break;
    }
    return pageOf(entries, limit, ({ id }) => id, toRecord);
  }

  /** For each day with a matching call, newest first, the ids between which they all lie. */
  private async *stretches(query: Query, firstMs: number, lastMs: number): AsyncGenerator<Stretch> {
    // Most pages end within the newest day, so days are fetched a few at a time.
    for (let untilMs = lastMs, days = 2; untilMs >= firstMs; days *= 4) {
      const found = await this.select<Stretch>(sql`
        SELECT min(first_id) AS first_id, max(last_id) AS last_id FROM daily_totals
        WHERE ${conditionsOf(query, 'daily_totals')} AND day BETWEEN ${isoDay(firstMs)} AND ${isoDay(untilMs)}
          ${query.status === 'failed' ? sql`AND errors > 0` : empty}
        GROUP BY day ORDER BY day DESC LIMIT ${days}`);
      yield* found;
      const oldest = found[days - 1];
      if (!oldest) return;
      untilMs = dayOf(generationTime(oldest.firstId)) * DAY_MS - 1;
    }
  }

  private select<Model>({ text, values }: Sql.Sql): Promise<Model[]> {
    return queryModels(this.database.pool, { text }, values);
  }
}
