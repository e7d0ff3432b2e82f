import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { withOrganization } from '../api/routes';
import { Input, type Options, Select } from './fields';

export type Query = Partial<Record<string, string>>;

/** Filters live in the address alone, so the boxes, the list, its export and Back cannot disagree. */
export function useFilters<Name extends string>(...names: Name[]): Partial<Record<Name, string>> {
  const [search] = useSearchParams();
  const given = names.map((name) => [name, search.get(name)?.trim()]).filter(([, value]) => value);
  return Object.fromEntries(given) as Partial<Record<Name, string>>;
}

export function toSearch(query: Query): string {
  return new URLSearchParams(
    Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]),
  ).toString();
}

interface FilterProps {
  name: string;
  label: string;
}

function useFilter(name: string): [value: string, set: (value: string, replace?: boolean) => void] {
  const [search, setSearch] = useSearchParams();
  return [
    search.get(name) ?? '',
    (value, replace) => setSearch(toSearch({ ...Object.fromEntries(search), [name]: value }), { replace }),
  ];
}

/** `unset` is the label of the choice that leaves the filter out. */
export function ChoiceFilter({
  name,
  label,
  options,
  unset = 'All',
}: FilterProps & { options: Options; unset?: string }): ReactNode {
  const [value, set] = useFilter(name);
  const isOffered = value === '' || options.some(([each]) => each === value);
  return (
    <Select
      label={label}
      value={value}
      options={[['', unset], ...options, ...(isOffered ? [] : [[value, value] as const])]}
      onChange={({ target }) => set(target.value)}
    />
  );
}

export function TextFilter({
  name,
  label,
  type = 'search',
}: FilterProps & { type?: 'search' | 'date' }): ReactNode {
  const [value, set] = useFilter(name);
  // Back undoes a whole word, not each letter of it.
  return (
    <Input
      label={label}
      type={type}
      value={value}
      onChange={({ target }) => set(target.value, value !== '')}
    />
  );
}

export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  const [search, setSearch] = useSearchParams();
  return (
    <div className="filters" role="search">
      {children}
      {search.size > 0 && <button onClick={() => setSearch('')}>Clear filters</button>}
    </div>
  );
}

/** Give it the query that the list on screen was read with. */
export function ExportCsv({ route, query }: { route: string; query?: Query }): ReactNode {
  const href = `${withOrganization(route)}?${toSearch({ ...query, format: 'csv' })}`;
  return (
    <a className="button" href={href} download>
      <Download />
      Export CSV
    </a>
  );
}
