import { Injectable } from '@nestjs/common';
import {
  type Caller,
  type getActivityChoices,
  type getUsage,
  type OutputOf,
  type Page,
  ToolboothError,
} from '@toolbooth/contracts';
import { badCursor, pageOf } from '@toolbooth/service';
import { type Filters, type Span, spanOf, visibleTo } from '../activity/filters.js';
import { Clock } from '../clock.js';
import { IndexingService } from '../indexing/indexing.service.js';
import { monthStartMs } from '../limits/periods.js';
import { NamesService } from '../names/names.service.js';
import { type Choice, labelOf, type Totals, type UsageQuery, UsageRepository } from './usage.repository.js';

@Injectable()
export class UsageService {
  constructor(
    private readonly repository: UsageRepository,
    private readonly indexing: IndexingService,
    private readonly names: NamesService,
    private readonly clock: Clock,
  ) {}

  /** Without what providers cost the operator. */
  async forCustomer(reader: Caller, query: UsageQuery): Promise<OutputOf<typeof getUsage>> {
    const page = await this.total(reader, query);
    return { ...page, items: page.items.map(({ provider_cost: _cost, loss: _loss, ...totals }) => totals) };
  }

  /** The cursor is the last row's position, so a group that appears between two pages repeats no row. */
  async total(reader: Caller, query: UsageQuery): Promise<Page<Totals>> {
    const after = query.cursor === undefined ? undefined : decodeCursor(query.cursor, query.group_by.length);
    if (labelOf(query)) await this.indexing.catchUp();
    const rows = await this.repository.sumTotals(visibleTo(reader, query), this.periodOf(query), after);
    const { items, nextCursor } = pageOf(rows, query.limit, ({ position }) => encodeCursor(position));
    await this.names.addTo(items, reader);
    return { items: items.map(({ position: _position, ...totals }) => totals), nextCursor };
  }

  async choices(reader: Caller, filters: Filters): Promise<OutputOf<typeof getActivityChoices>> {
    await this.indexing.catchUp();
    const mostUsed = (choice: Choice): Promise<string[]> =>
      this.repository.findMostUsed(choice, visibleTo(reader, filters), spanOf(filters));
    return {
      tools: await mostUsed('tool'),
      providers: await mostUsed('provider'),
      sources: await mostUsed('source'),
      users: await mostUsed('user'),
      tags: await mostUsed('tag'),
    };
  }

  private periodOf({ month, from, to }: UsageQuery): Span {
    if (month === undefined) {
      const span = spanOf({ from, to });
      const lastMs = to === undefined ? this.clock.now() : span.lastMs;
      return { firstMs: from === undefined ? monthStartMs(lastMs) : span.firstMs, lastMs };
    }
    if (from !== undefined || to !== undefined)
      throw new ToolboothError('invalid_request', 'Give `month`, or `from` and `to`, but not both.', {
        param: 'month',
      });
    const firstMs = Date.parse(month);
    return { firstMs, lastMs: monthStartMs(firstMs, 1) - 1 };
  }
}

/** Each value ends with NUL, which Postgres's text cannot hold. */
function encodeCursor(position: string[]): string {
  return Buffer.from(position.map((value) => `${value}\0`).join('')).toString('base64url');
}

function decodeCursor(cursor: string, groups: number): string[] {
  const position = Buffer.from(cursor, 'base64url').toString().split('\0');
  if (position.pop() !== '' || position.length !== groups) throw badCursor();
  return position;
}
