import type { NanoUsd, Settlement } from '@toolbooth/contracts';
import type { Order } from '../generations/generation.js';
import type { Trail } from '../generations/trail.js';

/** The route that a job is on. Its key is looked up for each step, and never stored with the job. */
export interface JobAttempt {
  routeId: string;
  provider: string;
  byok: boolean;
  priceNanoUsd: NanoUsd;
  capNanoUsd: NanoUsd;
  startedAt: number;
}

export interface Starting {
  name: 'starting';
  attempt: JobAttempt;
  restarts: number;
  /** The launch's last sign of life, and when it was first seen. */
  pulse?: { beat: number; seenAt: number };
}

export interface Running {
  name: 'running';
  attempt: JobAttempt;
  handle: unknown;
  notes: string[];
}

/**
 * routing → starting → running → ending, and back to routing when a provider fails. `jobs` stores each phase
 * before it is acted on, so a route is chosen once and an ending is decided once, however steps repeat or race.
 */
export type Phase = { name: 'routing' } | Starting | Running | { name: 'ending'; settlement: Settlement };

export interface JobState {
  order: Order;
  trail: Trail;
  /** When the job is stopped as timed out. */
  deadline: number;
  /** Whether the hold has been extended from a call's life to the job's. */
  holdExtended: boolean;
  stopping?: { reason: 'cancelled' | 'timed out'; since: number };
  phase: Phase;
}
