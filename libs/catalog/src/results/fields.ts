import { z } from 'zod';
import { MAX_URL_CHARS } from '../arguments/addresses.js';
import { clean, oneLine } from '../text/cut.js';

export type Maybe<Value> = Value | null | undefined;

/** A shape as a provider gives it: any field may be null or missing. */
export type Loose<Shape> = { [Field in keyof Shape]?: Shape[Field] | null };

/** Any date that a provider writes, or epoch seconds or milliseconds. */
export type RawDate = string | number;

export const knownText = z.string().nullable();
export const knownNumber = z.number().nullable();

const WEB_URL = /^https?:\/\/[^\s/?#]/i;

export function lineOrNull(text: Maybe<string>, maxChars?: number): string | null {
  return oneLine(text, maxChars) || null;
}

export function numberOrNull(value: Maybe<number>): number | null {
  return typeof value === 'number' && Number.isFinite(value) ? value : null;
}

/** A provider's URL as it was written, if it is an http(s) one. */
export function webUrlOrNull(written: Maybe<string>): string | null {
  if (!written || written.length > MAX_URL_CHARS) return null;
  const url = clean(written).trim();
  return WEB_URL.test(url) && URL.canParse(url) ? url : null;
}

/** The first `limit` rows that `normalizeRow` keeps. Those after them cost nothing. */
export function take<Raw, Row>(rawRows: Raw[], limit: number, normalizeRow: (raw: Raw) => Row | null): Row[] {
  const rows: Row[] = [];
  for (const raw of rawRows) {
    if (rows.length >= limit) break;
    const row = normalizeRow(raw);
    if (row) rows.push(row);
  }
  return rows;
}

/** Like `take`, for rows that are of no use without an http(s) URL. Each URL is kept once. */
export function takeLinked<Raw extends { url?: Maybe<string> }, Row>(
  rawRows: Raw[],
  limit: number,
  normalizeRow: (raw: Raw, url: string) => Row | null,
): Row[] {
  const seen = new Set<string>();
  return take(rawRows, limit, (raw) => {
    const url = webUrlOrNull(raw.url);
    if (!url || seen.has(url)) return null;
    seen.add(url);
    return normalizeRow(raw, url);
  });
}

/** A provider's own JSON, with every name and text in it made clean. */
export function cleanJson(value: unknown): unknown {
  const json = JSON.stringify(value ?? null);
  // `JSON.stringify` escapes exactly the surrogates that stand alone.
  const cleaned = json.replace(/(\\\\)|\\u(?:0000|d[89a-f][\da-f]{2})/g, '$1');
  return cleaned === json ? (value ?? null) : JSON.parse(cleaned);
}
