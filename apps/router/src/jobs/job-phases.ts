import { type Failure, type JobProgress, least, type NanoUsd } from '@toolbooth/contracts';
import { ProviderFailure } from '@toolbooth/providers';
import { explainFailure } from '../generations/explain-failure.js';
import { failedWith, type Generation, type Outcome } from '../generations/generation.js';
import type { Move } from '../generations/next-move.js';
import type { JobState, Phase, Starting } from './job-state.js';
import type { JobOnRoute } from './provider-jobs.js';
import type { ProviderReport } from './provider-report.js';

/** An old job is polled less often, since a few seconds matter less to whoever has waited minutes. */
const AGE_PER_POLL = 10;
const LONGEST_BACKOFF_MS = 15_000;
const SHORTEST_POLL_MS = 200;

export interface Transition {
  phase: Phase;
  waitMs: number;
  progress?: JobProgress;
}

export const timedOut: Failure = {
  code: 'job_timed_out',
  message: 'The job did not finish in time and was stopped. Ask for less, or try again.',
};

const stepLimitReached: Failure = {
  code: 'step_limit_reached',
  message: 'The agent took max_steps steps without reaching its goal. Raise max_steps, or narrow the goal.',
};

export function startingOn({ route, capNanoUsd }: Extract<Move, { kind: 'attempt' }>, now: number): Starting {
  const { id: routeId, offer, byok, priceNanoUsd } = route;
  const attempt = { routeId, provider: offer.provider.id, byok, priceNanoUsd, capNanoUsd, startedAt: now };
  return { name: 'starting', attempt, restarts: 0 };
}

export function ending(generation: Generation, outcome: Outcome): Transition {
  return { phase: { name: 'ending', settlement: generation.settlement(outcome) }, waitMs: 0 };
}

/** How a job ends that did not complete: as cancelled or timed out if it was being stopped, else with this error. */
export function endingShort(
  generation: Generation,
  { stopping }: JobState,
  error: Failure,
  costNanoUsd: NanoUsd = 0n,
): Transition {
  if (stopping?.reason === 'cancelled')
    return ending(generation, { status: 'cancelled', error: null, costNanoUsd });
  return ending(generation, failedWith(stopping ? timedOut : error, costNanoUsd));
}

/** What follows from a provider's word on its job. */
export function afterReport(
  job: JobOnRoute,
  state: JobState,
  report: ProviderReport,
  now: number,
): Transition {
  const { generation, attempt, route } = job;
  if (report.status === 'running') {
    const { handle, notes, progress, pollAfterMs } = report;
    const backoffMs = state.stopping
      ? 0
      : Math.min((now - attempt.startedAt) / AGE_PER_POLL, LONGEST_BACKOFF_MS);
    const waitMs = Math.max(
      Math.min(Math.max(pollAfterMs, backoffMs), state.deadline - now),
      SHORTEST_POLL_MS,
    );
    return { phase: { name: 'running', attempt, handle, notes }, waitMs, progress };
  }
  if (report.status === 'failed') return afterFailure(job, state, report, now);

  const { status, costNanoUsd } = report;
  generation.recordEnd(route, attempt.startedAt, status === 'completed' ? 'ok' : status, costNanoUsd);
  if (status === 'completed') return ending(generation, { status, error: null, costNanoUsd });
  if (status === 'step_limit_reached') return ending(generation, failedWith(stepLimitReached, costNanoUsd));
  return endingShort(
    generation,
    state,
    { code: 'route_failed', message: 'The provider cancelled the job.' },
    costNanoUsd,
  );
}

/** The provider may be at work, and may bill the operator in full, but nothing can be learnt of it. */
export function lostTrack({ attempt }: JobOnRoute, message: string): ProviderReport {
  const details = { costNanoUsd: least(attempt.priceNanoUsd, attempt.capNanoUsd) };
  return {
    status: 'failed',
    costNanoUsd: 0n,
    failure: { kind: 'provider_error', message, details },
    mayBeRunning: true,
  };
}

function afterFailure(
  job: JobOnRoute,
  state: JobState,
  report: Extract<ProviderReport, { status: 'failed' }>,
  now: number,
): Transition {
  const { generation, attempt, route } = job;
  const { costNanoUsd, mayBeRunning } = report;
  const { kind, message, details } = report.failure;
  const failure = new ProviderFailure(kind, message, {
    ...details,
    costNanoUsd: details.costNanoUsd ?? costNanoUsd,
  });
  const mayGoOn = generation.recordFailure(route, attempt.startedAt, failure);
  if (mayBeRunning) generation.trail.barredProviders.push(attempt.provider);
  if (mayGoOn && costNanoUsd === 0n && !state.stopping) return { phase: { name: 'routing' }, waitMs: 0 };
  return endingShort(generation, state, explainFailure(generation.trail, now, false), costNanoUsd);
}
