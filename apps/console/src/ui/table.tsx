import type { ReactNode } from 'react';
import type { Pages } from '../api/client';

/** A heading that ends in `>` is for numbers, and an empty one for buttons. */
export type Column<Row> = [heading: string, cell: (row: Row) => ReactNode];

interface TableProps<Row> {
  label: string;
  rows: Row[] | Pages<Row>;
  columns: Column<Row>[];
  empty: ReactNode;
}

export function Table<Row extends object>({ label, rows, columns, empty }: TableProps<Row>): ReactNode {
  const { items, loadMore, isLoadingMore }: Partial<Pages<Row>> & { items: Row[] } = Array.isArray(rows)
    ? { items: rows }
    : rows;
  if (items.length === 0) return empty;
  const classOf = (heading: string): string | undefined =>
    heading === '' ? 'buttons' : heading.endsWith('>') ? 'number' : undefined;
  return (
    <>
      <div className="table" role="region" aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(([heading]) => (
                <th key={heading} scope="col" className={classOf(heading)}>
                  {heading.replace('>', '') || <span className="unseen">Actions</span>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {items.map((row, index) => (
              <tr key={'id' in row ? String(row.id) : index}>
                {columns.map(([heading, cell]) => (
                  <td key={heading} className={classOf(heading)}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {loadMore && (
        <button className="more" disabled={isLoadingMore} onClick={loadMore}>
          {isLoadingMore ? 'Loading…' : 'Load more'}
        </button>
      )}
    </>
  );
}
