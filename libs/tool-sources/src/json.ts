import { isRecord } from '@toolbooth/contracts';

// A source's documents and messages can hold anything, so a value of the wrong type counts as an empty one.

export type Json = Record<string, unknown>;

export function toRecord(value: unknown): Json {
  return isRecord(value) ? value : {};
}

export function entriesOf(value: unknown): [name: string, member: unknown][] {
  return Object.entries(toRecord(value));
}

export function recordsIn(list: unknown): Json[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}
