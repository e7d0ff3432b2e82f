import { type Failure, type JobProgress, minUsd, type NanoUsd } from '@toolbooth/contracts';
import type { Call } from '../calls/call.js';
import type { Outcome } from '../holds/holds-client.js';
import { explainFailure, MAY_HAVE_ACTED, outcomeUnknownAfter } from '../routing/explain-failure.js';
import { nextStep } from '../routing/next-step.js';
import type { Route } from '../routing/route.js';
import { routingNotes } from '../routing/routing-notes.js';
import type { ActivePhase, JobAttempt, JobState, Starting } from './job-state.js';
import type { ProviderReport } from './provider-report.js';

/** An old job is polled less often, since a few seconds matter less to whoever has waited minutes. */
const AGE_PER_POLL = 10;
const MAX_BACKOFF_MS = 15_000;
const MIN_POLL_MS = 200;

/** A job goes on in some phase, or it ends. */
export type Transition =
  { phase: ActivePhase; waitMs: number; progress?: JobProgress } | { outcome: Outcome };

/** A job together with the route that it is on. */
export interface RoutedJob {
  call: Call;
  state: JobState;
  attempt: JobAttempt;
  route: Route;
}

const errorOfStatus = {
  cancelled: { code: 'route_failed', message: 'The provider cancelled the job.' },
  interrupted: {
    code: 'route_failed',
    message: 'Toolbooth was interrupted before the provider answered. It was not charged.',
  },
  result_lost: {
    code: 'internal_error',
    message: "Toolbooth could not store the job's result. It was not charged.",
  },
} satisfies Record<string, Failure>;

export function timedOut(mayHaveActed: boolean): Failure {
  const advice = mayHaveActed ? MAY_HAVE_ACTED : 'Ask for less, or try again.';
  return { code: 'job_timed_out', message: `The job did not finish in time and was stopped. ${advice}` };
}

/** What a job is taken to cost when its provider will not say. */
export function fullPriceOf({ priceNanoUsd, capNanoUsd }: JobAttempt): NanoUsd {
  return minUsd(priceNanoUsd, capNanoUsd);
}

/** Undefined if no route is left. The call already has the hold for its next attempt. */
export function startOnNextRoute(call: Call, routes: Route[], now: number): Starting | undefined {
  const step = nextStep(routes, call.caps, call.state);
  if (step.kind !== 'attempt') return undefined;
  const { route, capNanoUsd } = step;
  const { id: routeId, provider, byok, priceNanoUsd } = route;
  const notes = routingNotes(routes, route, call.state);
  const attempt = { routeId, provider: provider.id, byok, priceNanoUsd, capNanoUsd, startedAt: now, notes };
  return { name: 'starting', attempt, restarts: 0 };
}

/** Ends a job that did not complete: as cancelled or timed out if it was being stopped, else with this error. */
export function endEarly(
  { call, state: { stopping } }: Pick<RoutedJob, 'call' | 'state'>,
  error: Failure,
  costNanoUsd: NanoUsd = 0n,
): Transition {
  if (stopping?.reason === 'cancelled') return { outcome: { status: 'cancelled', error: null, costNanoUsd } };
  return {
    outcome: { status: 'failed', error: stopping ? timedOut(call.mayHaveActed) : error, costNanoUsd },
  };
}

export function afterReport(job: RoutedJob, report: ProviderReport, now: number): Transition {
  const { call, state, attempt, route } = job;
  if (report.status === 'running') {
    const { handle, notes, progress, pollAfterMs } = report;
    const backoffMs = state.stopping ? 0 : Math.min((now - attempt.startedAt) / AGE_PER_POLL, MAX_BACKOFF_MS);
    const waitMs = Math.max(Math.min(Math.max(pollAfterMs, backoffMs), state.deadline - now), MIN_POLL_MS);
    return { phase: { name: 'running', attempt, handle, notes }, waitMs, progress };
  }
  if (report.status === 'failed') return afterFailure(job, report, now);

  const { status, costNanoUsd, providerCostNanoUsd = costNanoUsd } = report;
  call.recordAttempt(route, attempt.startedAt, status === 'completed' ? 'ok' : status, providerCostNanoUsd);
  if (status === 'completed') return { outcome: { status, error: null, costNanoUsd } };
  if (status === 'step_limit_reached') {
    const message =
      'The agent took max_steps steps without reaching its goal. Raise max_steps, or narrow the goal.';
    return { outcome: { status: 'failed', error: { code: status, message }, costNanoUsd } };
  }
  const error = errorOfStatus[status];
  const isUnknown = call.mayHaveActed && status !== 'cancelled';
  return endEarly(job, isUnknown ? outcomeUnknownAfter(error.message) : error, costNanoUsd);
}

function afterFailure(
  job: RoutedJob,
  { failure, costNanoUsd, mayBeRunning }: Extract<ProviderReport, { status: 'failed' }>,
  now: number,
): Transition {
  const { call, state, attempt, route } = job;
  const details = { ...failure.details, costNanoUsd: failure.details.costNanoUsd ?? costNanoUsd };
  call.recordFailure(route, attempt.startedAt, { ...failure, details });
  if (mayBeRunning) call.state.excludedProviders.push(attempt.provider);
  if (call.canFallBack && costNanoUsd === 0n && !state.stopping)
    return { phase: { name: 'routing', toolMessage: call.toolMessage }, waitMs: 0 };
  return endEarly(job, explainFailure(call, now, false), costNanoUsd);
}
