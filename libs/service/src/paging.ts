import { type Page, ToolboothError } from '@toolbooth/contracts';

/** Makes a page from a query that asked for one row more than `limit`. */
export function pageOf<Item>(items: Item[], limit: number, cursorOf: (last: Item) => string): Page<Item> {
  const last = items.length > limit ? items[limit - 1] : undefined;
  return { items: items.slice(0, limit), nextCursor: last === undefined ? null : cursorOf(last) };
}

export function badCursor(): ToolboothError {
  const message = '`cursor` must be the `next_cursor` of an earlier page. Leave it out to start again.';
  return new ToolboothError('invalid_request', message, { param: 'cursor' });
}

export function numberIn(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  if (!/^\d{1,15}$/.test(cursor)) throw badCursor();
  return Number(cursor);
}

const CHUNK_ROWS = 5000;

/** Keeps each statement short, however many rows there are to delete. */
export async function deleteInChunks(
  deleteChunk: (limit: number) => Promise<{ count: number }>,
): Promise<void> {
  while ((await deleteChunk(CHUNK_ROWS)).count === CHUNK_ROWS);
}
