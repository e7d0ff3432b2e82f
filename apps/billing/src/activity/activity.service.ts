import { Injectable } from '@nestjs/common';
import { type Caller, DAY_MS, generationTime, isGenerationId, type Page } from '@toolbooth/contracts';
import { badCursor, numberIn, pageOf } from '@toolbooth/service';
import { IndexingService } from '../indexing/indexing.service.js';
import { dayOf } from '../limits/periods.js';
import { NamesService } from '../names/names.service.js';
import { type ActivityFilters, ActivityRepository, type IdRange } from './activity.repository.js';
import { type Span, spanOf, visibleTo } from './filters.js';
import type { ActivityRecord } from './record.js';

const MAX_FEED_ITEMS_PER_READ = 10_000;
/** A rare filter then gets a short page, with a cursor past what was searched. */
const MAX_FEED_SEARCH_MS = 2000;

interface ActivityQuery extends ActivityFilters {
  order?: 'asc' | 'desc';
  limit: number;
  cursor?: string;
}

@Injectable()
export class ActivityService {
  constructor(
    private readonly repository: ActivityRepository,
    private readonly indexing: IndexingService,
    private readonly names: NamesService,
  ) {}

  async list(reader: Caller, asked: ActivityQuery): Promise<Page<ActivityRecord>> {
    const query = visibleTo(reader, asked);
    if (query.order === 'asc' || (query.user ?? query.tag)) await this.indexing.catchUp();
    const page = await (query.order === 'asc' ? this.follow(query) : this.listNewest(query));
    await this.names.addTo(page.items, reader);
    return page;
  }

  /** The daily totals say where the matching calls are, so a rare filter does not scan all of history. */
  private async listNewest(query: ActivityQuery): Promise<Page<ActivityRecord>> {
    const { id, cursor, limit } = query;
    if (cursor !== undefined && !isGenerationId(cursor)) throw badCursor();
    if (id !== undefined && !isGenerationId(id)) return { items: [], nextCursor: null };
    const span = spanOf(query);
    for (const bound of [cursor, id])
      if (bound !== undefined) span.lastMs = Math.min(span.lastMs, generationTime(bound));
    if (id !== undefined) span.firstMs = Math.max(span.firstMs, generationTime(id));

    const entries: ActivityRecord[] = [];
    for await (const range of this.idRanges(query, span)) {
      const found = await this.repository.findNewestEntries(
        query,
        span,
        range,
        limit + 1 - entries.length,
        cursor,
      );
      if (entries.push(...found) > limit) break;
    }
    const refusals = await this.repository.findNewestRefusals(query, span, limit + 1, cursor);
    const records = [...entries, ...refusals].sort((one, other) => (one.id < other.id ? 1 : -1));
    return pageOf(records, limit, (last) => last.id);
  }

  /** Most pages end within the newest day, so days are fetched a few at a time. */
  private async *idRanges(query: ActivityQuery, { firstMs, lastMs }: Span): AsyncGenerator<IdRange> {
    if (query.status === 'refused') return;
    for (let untilMs = lastMs, days = 2; untilMs >= firstMs; days *= 4) {
      const ranges = await this.repository.findIdRanges(query, { firstMs, lastMs: untilMs }, days);
      yield* ranges;
      const oldest = ranges[days - 1];
      if (!oldest) return;
      untilMs = dayOf(generationTime(oldest.firstId)) * DAY_MS - 1;
    }
  }

  /** The cursor is a position in the feed. An id would not do: a call that began earlier may be recorded later. */
  private async follow(query: ActivityQuery): Promise<Page<ActivityRecord>> {
    const span = spanOf(query);
    const start = numberIn(query.cursor) ?? 0;
    const deadline = performance.now() + MAX_FEED_SEARCH_MS;
    const items: ActivityRecord[] = [];
    let position = start;
    for (let size = query.limit; ; size = Math.min(size * 4, MAX_FEED_ITEMS_PER_READ)) {
      const feed = await this.repository.readFeed(position, span.firstMs, size);
      const records = await this.repository.findByKeys(feed, query, span);
      const recordById = new Map(records.map((record) => [record.id, record]));
      for (const item of feed) {
        position = item.position;
        const record = recordById.get(item.id);
        if (record && items.push(record) === query.limit) break;
      }
      if (items.length === query.limit || feed.length < size || performance.now() > deadline)
        return { items, nextCursor: position === start ? null : String(position) };
    }
  }
}
