import { setTimeout as sleep } from 'node:timers/promises';

interface Backoff {
  /** The pause after the first failure. */
  delayMs: number;
  /** With this, each pause is twice the one before, up to here. */
  maxDelayMs?: number;
}

/** A limit is required: a number of attempts, a time after which none starts (epoch milliseconds), or both. */
type RetryOptions = Partial<Backoff> & {
  /** Any error is retried by default. */
  shouldRetry?: (error: unknown) => boolean;
  /** Ends a pause, and with it the retrying. */
  signal?: AbortSignal;
} & ({ maxAttempts: number; deadline?: number } | { maxAttempts?: number; deadline: number });

/** The pause that follows a number of failures in a row, counted from 1. */
export function backoffMs(failures: number, { delayMs, maxDelayMs = delayMs }: Backoff): number {
  return Math.min(delayMs * 2 ** Math.min(failures - 1, 30), maxDelayMs);
}

/** Repeats `attempt` until it succeeds. On giving up, it rejects with the last attempt's error. */
export async function retry<Result>(attempt: () => Promise<Result>, options: RetryOptions): Promise<Result> {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      const { maxAttempts = Infinity, deadline = Infinity, delayMs = 0, maxDelayMs, signal } = options;
      const pauseMs = backoffMs(failures, { delayMs, maxDelayMs });
      const isLast = failures >= maxAttempts || Date.now() + pauseMs >= deadline;
      if (isLast || options.shouldRetry?.(error) === false) throw error;
      if (!(await sleep(pauseMs, true, { signal }).catch(() => false))) throw error;
    }
  }
}
