import { type ReactNode, startTransition, useState } from 'react';
import { Select } from '../ui/fields';

const DAY_MS = 86_400_000;

export interface Period {
  /** UTC dates, oldest first. */
  days: string[];
  query: { from: string | undefined; limit: number };
  picker: ReactNode;
}

export function usePeriod(): Period {
  const [length, setLength] = useState(30);
  const days = Array.from({ length }, (_, index) =>
    new Date(Date.now() - (length - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const options = [7, 30, 90].map((each) => [String(each), `Last ${each} days`] as const);
  const choose = (value: string): void => startTransition(() => setLength(Number(value)));
  return {
    days,
    query: { from: days[0], limit: 1000 },
    picker: (
      <Select
        label="Period"
        defaultValue={length}
        options={options}
        onChange={({ target }) => choose(target.value)}
      />
    ),
  };
}

export function sum<Row>(rows: Row[], amountOf: (row: Row) => number): number {
  return rows.reduce((total, row) => total + amountOf(row), 0);
}
