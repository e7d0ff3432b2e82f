import {
  canonicalToolName,
  type InputOf,
  type ToolSourceInput,
  type updateToolSource,
} from '@toolbooth/contracts';
import { catalogName } from './place-tools.js';
import { changedAuth } from './source-auth.js';
import { unmasked } from './source-record.js';

type SourceChanges = Omit<InputOf<typeof updateToolSource>['input'], 'source_id'>;

/** A source's settings after a PATCH. */
export function withChanges(
  was: ToolSourceInput,
  { prices, auth, ...changes }: SourceChanges,
): ToolSourceInput {
  const input = {
    ...was,
    ...changes,
    auth: changedAuth(was.auth, auth, false),
    prices: prices === undefined ? was.prices : prices && withPrices(was, prices),
  };
  input.url = unmasked(input.url, was.url);
  input.base_url &&= unmasked(input.base_url, was.base_url);
  return input;
}

/** Changes the prices that are named and keeps the others, such as that of a tool which is not listed just now. */
function withPrices(
  { id, prices }: ToolSourceInput,
  changes: NonNullable<SourceChanges['prices']>,
): ToolSourceInput['prices'] {
  const spellings = (name: string): string[] => [name, catalogName(id, name)].map(canonicalToolName);
  const changed = new Set(Object.keys(changes).flatMap(spellings));
  const kept = Object.entries(prices ?? {}).filter(
    ([name]) => !spellings(name).some((each) => changed.has(each)),
  );
  const given = Object.entries(changes).flatMap(([name, price]) =>
    price === null ? [] : [[name, price] as const],
  );
  return Object.fromEntries([...kept, ...given]);
}
