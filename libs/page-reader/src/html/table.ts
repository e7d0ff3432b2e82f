import { type Element, find, headingLevel, isElement } from './tree.js';

/** A cell that spans stands in each of its places. */
interface Grid {
  rows: (Element | undefined)[][];
  /** How many of the first rows name the columns. */
  headerRows: number;
}

/** Spans can make a few bytes stand for millions of places. Beyond this many for each cell, they are ignored. */
const MAX_PLACES_PER_CELL = 20;
const MAX_COLUMN_SPAN = 100;

/** A table that only lays out a page is read as the blocks inside it. */
export function isDataTable(table: Element): boolean {
  if (table.tag !== 'table' || /presentation|none/.test(table.attributes.role ?? '')) return false;
  const rows = rowGroupsOf(table).flat().map(cellsOf);
  if (!rows.some((cells) => cells.length > 1)) return false;
  const namesColumns = rows.length > 1 && rows[0]?.filter(isHeaderCell).length !== 0;
  const isLayout = (inner: Element): boolean =>
    inner.tag === 'table' || inner.tag === 'pre' || [1, 2].includes(headingLevel(inner));
  return namesColumns ? !find(table, (inner) => headingLevel(inner) === 1) : !find(table, isLayout);
}

export function gridOf(table: Element): Grid {
  const groups = rowGroupsOf(table);
  let spare = 1000 + MAX_PLACES_PER_CELL * groups.flat().flatMap(cellsOf).length;
  const rows = groups.flatMap((group) => {
    const places = group.map((): (Element | undefined)[] => []);
    group.forEach((row, top) => {
      let left = 0;
      for (const cell of cellsOf(row)) {
        while (places[top]?.[left]) left += 1;
        const width = spare > 0 ? Math.min(MAX_COLUMN_SPAN, spanOf(cell, 'colspan') || 1) : 1;
        // A row span of zero reaches to the end of its group.
        const covered = places.slice(
          top,
          spare > 0 ? top + (spanOf(cell, 'rowspan') || group.length) : top + 1,
        );
        for (const place of covered)
          for (let column = left; column < left + width; column += 1) place[column] = cell;
        spare -= width * covered.length;
      }
    });
    return places;
  });
  const isHeader = (row: Element): boolean =>
    row.parent?.tag === 'thead' ||
    (cellsOf(row).some(isHeaderCell) && cellsOf(row).slice(1).every(isHeaderCell));
  const firstOfBody = groups.flat().findIndex((row) => !isHeader(row));
  return { rows, headerRows: firstOfBody === -1 ? 1 : firstOfBody };
}

/** The head comes first and the foot last, wherever they are written. No row span leaves its group. */
function rowGroupsOf(table: Element): Element[][] {
  const rank = (row: Element | undefined): number => ({ thead: -1, tfoot: 1 })[row?.parent?.tag ?? ''] ?? 0;
  const groupOf = (row: Element): Element | undefined =>
    /^t(?:head|body|foot)$/.test(row.parent?.tag ?? '') ? row.parent : table;
  const groups = Map.groupBy(
    partsOf(table, ({ tag }) => tag === 'tr'),
    groupOf,
  );
  return [...groups.values()].sort((one, other) => rank(one[0]) - rank(other[0]));
}

function cellsOf(row: Element): Element[] {
  return partsOf(row, ({ tag }) => tag === 'td' || tag === 'th');
}

/** Looks through wrappers, but not into another table. */
function partsOf(whole: Element, isPart: (element: Element) => boolean): Element[] {
  return whole.children
    .filter(isElement)
    .flatMap((child) => (isPart(child) ? [child] : child.tag === 'table' ? [] : partsOf(child, isPart)));
}

function isHeaderCell({ tag }: Element): boolean {
  return tag === 'th';
}

function spanOf({ attributes }: Element, name: 'colspan' | 'rowspan'): number {
  const span = parseInt(attributes[name] ?? attributes[`aria-${name}`] ?? '');
  return span >= 0 ? span : 1;
}
