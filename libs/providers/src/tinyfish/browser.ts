import { type ArgsOf, browserTask, type RawOf } from '@toolbooth/catalog';
import type { z } from 'zod';
import type { JobContext, JobStatus } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { running, unknownJob, unreadableJob } from '../shared/job-statuses.js';
import { onStatus } from '../shared/web-answers.js';
import { defineJobAdapter, type prices } from './prices.js';
import { runReply, startReply } from './wire.js';

const POLL_AFTER_MS = 2000;
/** A run's time limit is the backstop for a step count that does not show until the run ends. */
const WARM_UP_SECONDS = 60;
const SECONDS_PER_STEP = 20;
const OUT_OF_FUNDS = 'Its balance is too low.';

interface Handle {
  path: string;
  /** Why we told TinyFish to stop, once we have. */
  stoppedFor?: 'step_limit' | 'caller';
}

type Args = ArgsOf<typeof browserTask>;
type Context = JobContext<typeof prices>;
type Run = z.infer<typeof runReply>;
type Status = JobStatus<RawOf<typeof browserTask>, Handle>;

const isActive = ({ status }: Run): boolean => !['COMPLETED', 'FAILED', 'CANCELLED'].includes(status);

/** The billed count is null until the run ends, and the list has a closing entry that is no step. */
function stepsOf({ num_of_steps, steps }: Run): number {
  return num_of_steps ?? steps?.filter(({ status }) => status !== 'COMPLETED').length ?? 0;
}

function failureOf(run: Run): ProviderFailure {
  const { category } = run.error ?? {};
  // Only a run that took no step is sure to have changed nothing, and may be tried on another key.
  if (category === 'BILLING_FAILURE')
    return new ProviderFailure(stepsOf(run) === 0 ? 'quota_spent' : 'provider_error', OUT_OF_FUNDS);
  const message = category === 'AGENT_FAILURE' ? 'The agent could not reach the goal.' : 'The run broke off.';
  return new ProviderFailure('provider_error', message);
}

function endingOf(run: Run, { stoppedFor }: Handle, { max_steps }: Args, { step }: typeof prices): Status {
  const steps = stepsOf(run);
  const costNanoUsd = step * BigInt(steps);
  if (run.status === 'COMPLETED' && run.result === undefined) return unreadableJob(costNanoUsd);
  if (run.status === 'COMPLETED')
    return { status: 'completed', raw: { output: run.result, steps }, costNanoUsd };
  if (stoppedFor === 'caller') return { status: 'cancelled', costNanoUsd };
  if (stoppedFor === 'step_limit' || steps >= max_steps)
    return {
      status: 'failed',
      failure: 'step_limit_reached',
      costNanoUsd: step * BigInt(Math.max(steps, max_steps)),
    };
  if (run.status === 'CANCELLED' && !run.error) return { status: 'cancelled', costNanoUsd };
  return { status: 'failed', failure: failureOf(run), costNanoUsd };
}

/** The cancel's own answer has no step count, and is undocumented for a run that has ended, so the run is read again. */
async function stop(
  handle: Handle,
  reason: Handle['stoppedFor'],
  args: Args,
  context: Context,
): Promise<Status> {
  await context.http.send('POST', `${handle.path}/cancel`).catch(onStatus(400, 404, 409));
  return poll({ ...handle, stoppedFor: reason }, args, context);
}

async function poll(handle: Handle, args: Args, context: Context): Promise<Status> {
  const run = await context.http.get(handle.path, { reply: runReply }).catch(onStatus(404));
  if (run instanceof ProviderFailure) return unknownJob();
  if (!isActive(run)) return endingOf(run, handle, args, context.prices);
  const done = stepsOf(run);
  if (done >= args.max_steps && !handle.stoppedFor) return stop(handle, 'step_limit', args, context);
  const progress = { done: Math.min(done, args.max_steps), total: args.max_steps };
  return running(handle, POLL_AFTER_MS, progress);
}

/** TinyFish's own `max_steps` is a 403 for any account outside its beta, so the limit is kept by polling. */
export const browser = defineJobAdapter(browserTask, {
  features: ['progress', 'can be cancelled'],
  quote: ({ max_steps }, { step }) => ({ priceNanoUsd: step * BigInt(max_steps) }),
  async start({ url, goal, max_steps }, { http }) {
    const max_duration_seconds = Math.min(
      WARM_UP_SECONDS + SECONDS_PER_STEP * max_steps,
      browserTask.job?.maxSeconds ?? Infinity,
    );
    const { run_id, error } = await http.post('/v1/automation/run-async', {
      json: { url, goal, agent_config: { max_duration_seconds } },
      reply: startReply,
    });
    if (run_id) return running({ path: `/v1/runs/${encodeURIComponent(run_id)}` }, POLL_AFTER_MS);
    throw error?.category === 'BILLING_FAILURE'
      ? new ProviderFailure('quota_spent', OUT_OF_FUNDS)
      : new ProviderFailure('request_refused', 'It did not start the task.');
  },
  poll,
  cancel: (handle: Handle, args, context) => stop(handle, handle.stoppedFor ?? 'caller', args, context),
});
