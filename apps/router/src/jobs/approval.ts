import type { ApprovalOutcome, Failure } from '@toolbooth/contracts';
import { endEarly, type RoutedJob, type Transition } from './transitions.js';

/** A decision brings the next step forward, so these only bound how late an expiry or a lost decision is seen. */
const MIN_WAIT_MS = 1000;
const MAX_WAIT_MS = 5 * 60_000;

/** The phase in which a job waits for a person. `jobs` keeps the decision, and says when the time is up. */
export function afterApproval(
  job: Pick<RoutedJob, 'call' | 'state'>,
  outcome: ApprovalOutcome | undefined,
  timeoutMs: number,
): Transition {
  const { state } = job;
  if (!outcome && !state.stopping) {
    const waitMs = Math.min(Math.max(state.deadline - Date.now(), MIN_WAIT_MS), MAX_WAIT_MS);
    return { phase: { name: 'approval' }, waitMs };
  }
  if (state.stopping || outcome?.status !== 'approved') return endEarly(job, failureOf(outcome));

  state.deadline = Date.now() + timeoutMs;
  state.holdExtended = false;
  return { phase: { name: 'routing' }, waitMs: 0 };
}

function failureOf(outcome: ApprovalOutcome | undefined): Failure {
  if (outcome?.status !== 'denied')
    return {
      code: 'approval_expired',
      message: 'Nobody approved this call within an hour, so it did not run. Tell an admin, and call again.',
    };
  const reason = outcome.reason ? ` Their reason: ${outcome.reason}` : '';
  return { code: 'approval_denied', message: `An admin denied this call, so it did not run.${reason}` };
}
