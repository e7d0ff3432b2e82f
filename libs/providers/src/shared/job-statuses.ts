import type { JobProgress, NanoUsd } from '@toolbooth/contracts';
import type { JobStatus } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';

type FailedJob = Extract<JobStatus<never, never>, { status: 'failed' }>;

export const REFUSED_BY_POLICY = 'Its content policy refused the prompt or the image. Reword the prompt.';

export function running<Handle>(
  handle: Handle,
  pollAfterMs: number,
  progress?: JobProgress,
): JobStatus<never, Handle> {
  return { status: 'running', handle, pollAfterMs, progress };
}

/** The caller pays nothing. What the provider billed is in the failure. */
export function failedWith(failure: ProviderFailure): FailedJob {
  return { status: 'failed', failure, costNanoUsd: 0n };
}

export function failedJob(message: string, lostNanoUsd?: NanoUsd): FailedJob {
  return failedWith(new ProviderFailure('provider_error', message, { costNanoUsd: lostNanoUsd }));
}

export function unreadableJob(lostNanoUsd: NanoUsd): FailedJob {
  return failedWith(
    new ProviderFailure('unreadable_answer', 'Its result could not be read.', { costNanoUsd: lostNanoUsd }),
  );
}

export function unknownJob(): FailedJob {
  return failedWith(
    new ProviderFailure('provider_error', 'It no longer knows the job.', { mayBeBilled: true }),
  );
}
