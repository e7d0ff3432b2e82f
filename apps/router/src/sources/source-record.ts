import { canonicalToolName, formatUsd, type NanoUsd, type ToolSourceInput, usd } from '@toolbooth/contracts';
import { type Listing, maskAddress, type SourceAddress } from '@toolbooth/tool-sources';
import type { Sealer } from '@toolbooth/service';
import type { ToolSource } from '../generated/client.js';

export type SourceSettings = ToolSourceInput & {
  /** For a grant in the YAML file: the id that each slug stood for when it was first found, or null until then. */
  slugs?: Record<string, string | null>;
};

/** A stored source with its secrets opened. */
export interface SourceRecord {
  input: SourceSettings;
  listing: Listing;
  row: ToolSource;
}

type StoredInput = Omit<SourceSettings, 'price' | 'prices'> & {
  price: string;
  prices: Record<string, string>;
};

export function mapValues<From, To>(
  record: Record<string, From> | null | undefined,
  map: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record ?? {}).map(([name, value]) => [name, map(value)]));
}

/** The same text for the same settings. */
export function toSettingsJson(input: ToolSourceInput): string {
  return JSON.stringify({
    ...input,
    price: formatUsd(input.price),
    prices: mapValues(input.prices, formatUsd),
  } satisfies StoredInput);
}

/** All of it is sealed, since an address can hold a token too. */
export function sealSettings(sealer: Sealer, input: ToolSourceInput): string {
  return sealer.seal(toSettingsJson(input), `source/${input.id}`);
}

export function openRecord(sealer: Sealer, row: ToolSource): SourceRecord {
  const stored = JSON.parse(sealer.open(row.sealedSettings, `source/${row.id}`)) as StoredInput;
  return {
    input: { ...stored, price: usd(stored.price), prices: mapValues(stored.prices, usd) },
    listing: JSON.parse(row.listing) as Listing,
    row,
  };
}

/** An operator may name a tool as its source does, or as the catalog does. */
export function isNamed(written: string, names: string[]): boolean {
  return names.some((name) => canonicalToolName(name) === canonicalToolName(written));
}

export function priceOf({ price, prices }: ToolSourceInput, names: string[]): NanoUsd {
  return Object.entries(prices ?? {}).find(([written]) => isNamed(written, names))?.[1] ?? price;
}

/** A form sends back an address as it was shown, which stands for the stored one. */
export function unmasked(given: string, stored: string | null | undefined): string {
  return stored && given === maskAddress(stored) ? stored : given;
}

export function addressOf({ type, url, base_url, headers }: ToolSourceInput): SourceAddress {
  return { url, baseUrl: type === 'openapi' ? (base_url ?? null) : null, headers: headers ?? {} };
}
