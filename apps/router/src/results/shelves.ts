import { JOB_RESULT_LIFETIME_MS } from '@toolbooth/contracts';

const HOUR_MS = 60 * 60 * 1000;

/** One kind of value in the result store, and how long it is kept. */
export interface Shelf<Value> {
  name: string;
  lifetimeMs: number;
  /** Never set: it only carries the type. */
  value?: Value;
}

export interface CachedResult {
  resultJson: string;
  provider: string | null;
  servedBy: string | null;
  storedAt: number;
}

/** By generation id. It outlasts the idempotency key, whose 24 hours may start a moment later. */
export const replays: Shelf<string> = { name: 'replay', lifetimeMs: 24 * HOUR_MS + 5 * 60_000 };

/** By project and fingerprint. */
export const cache: Shelf<CachedResult> = { name: 'cache', lifetimeMs: 24 * HOUR_MS };

/** By project and generation id. */
export const longResults: Shelf<string> = { name: 'long', lifetimeMs: HOUR_MS };

export const jobResults: Shelf<string> = { name: 'job', lifetimeMs: JOB_RESULT_LIFETIME_MS };

export const files: Shelf<{ mediaType: string; bytes: Uint8Array }> = {
  name: 'file',
  lifetimeMs: JOB_RESULT_LIFETIME_MS,
};
