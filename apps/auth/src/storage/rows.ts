import { type Page, ToolboothError } from '@toolbooth/contracts';
import { pageOf } from '@toolbooth/service';
import { monotonicFactory } from 'ulid';

const nextUlid = monotonicFactory();

/** Ids sort by age, so a list needs no other cursor. */
export function newId(
  kind: 'org' | 'proj' | 'key' | 'user' | 'inv' | 'app' | 'aud' | 'tok' | 'child' | 'trust',
): string {
  return `${kind}_${nextUlid()}`;
}

export function found<Row>(row: Row | null | undefined, what: string, param = `${what}_id`): Row {
  if (row) return row;
  throw new ToolboothError('not_found', `There is no such ${what}. Check ${param}.`, { param });
}

interface Paging {
  limit: number;
  cursor?: string;
}

/** The arguments of `findMany` for one page, newest first, with one row to spare that tells if more follow. */
export function newestFirst<const Where extends object>(
  { limit, cursor }: Paging,
  where: Where,
): { where: Where & { id: { lt?: string } }; orderBy: { id: 'desc' }; take: number } {
  return { where: { ...where, id: { lt: cursor } }, orderBy: { id: 'desc' }, take: limit + 1 };
}

export function toPage<Item extends { id: string }>({ limit }: Paging, items: Item[]): Page<Item> {
  return pageOf(items, limit, ({ id }) => id);
}

export function containing(text = ''): { contains: string; mode: 'insensitive' } {
  return { contains: escapeLike(text), mode: 'insensitive' };
}

export function startingWith(text: string): { startsWith: string } {
  return { startsWith: escapeLike(text) };
}

/** Makes `%` and `_` stand for themselves, which Prisma does not. */
export function escapeLike(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&');
}
