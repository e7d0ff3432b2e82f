import type { IncomingHttpHeaders } from 'node:http';
import { cachePreferences, routingPreferences, type ToolCall, ToolboothError } from '@toolbooth/contracts';
import { readInput } from '../http/read-input.js';

const LONGEST_IDEMPOTENCY_KEY = 255;
const LONGEST_SOURCE = 100;

export type CallOptions = Pick<ToolCall, 'provider' | 'cache' | 'idempotencyKey'>;

/** What may come beside a call's arguments, at any entrance. `provider: "x"` is short for `{only: ["x"]}`. */
export function readCallOptions(written: Partial<Record<keyof CallOptions, unknown>>): CallOptions {
  const { provider, cache, idempotencyKey } = written;
  const routing = typeof provider === 'string' ? { only: [provider] } : provider;
  return {
    provider: isUnset(provider) ? undefined : readInput(routingPreferences, routing, 'provider'),
    cache: isUnset(cache) ? undefined : readInput(cachePreferences, cache, 'cache'),
    idempotencyKey: readIdempotencyKey(idempotencyKey),
  };
}

export function readIdempotencyKey(written: unknown): string | undefined {
  if (isUnset(written)) return undefined;
  const key = typeof written === 'number' ? String(written) : written;
  if (typeof key === 'string' && key.length <= LONGEST_IDEMPOTENCY_KEY && !/[\p{Cc}\p{Cs}]/u.test(key))
    return key;
  const message = `An idempotency key is text of at most ${LONGEST_IDEMPOTENCY_KEY} characters, such as a UUID.`;
  throw new ToolboothError('invalid_request', message, { param: 'Idempotency-Key' });
}

/** A client's name for itself, made fit to store and show. */
export function toSource(name: string | undefined): string | null {
  return (
    name
      ?.slice(0, LONGEST_SOURCE)
      .replace(/[\p{Cc}\p{Cs}]/gu, '')
      .trim() || null
  );
}

export function titleOf({ 'x-title': title }: IncomingHttpHeaders): string | null {
  // Node reads a header's bytes as Latin-1, and clients write UTF-8.
  return title === undefined ? null : toSource(Buffer.from(String(title), 'latin1').toString());
}

function isUnset(value: unknown): boolean {
  return value === undefined || value === null || value === '';
}
