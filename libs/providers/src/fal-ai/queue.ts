import type { ArgsOf, RawOf, generateImage } from '@toolbooth/catalog';
import type { JobContext, JobStatus } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { failedJob, failedWith, REFUSED_BY_POLICY, running, unknownJob } from '../shared/job-statuses.js';
import { onStatus } from '../shared/web-answers.js';
import type { prices } from './prices.js';
import { cancelReply, resultReply, statusReply, submitReply } from './wire.js';

const POLL_AFTER_MS = 500;
/** A 5xx from the result call may pass, or may be the job's own final failure. */
const MAX_RESULT_ATTEMPTS = 4;

interface Handle {
  statusPath: string;
  resultPath: string;
  cancelPath: string;
  resultAttempts: number;
}

type Args = ArgsOf<typeof generateImage>;
type Context = JobContext<typeof prices>;
type Status = JobStatus<RawOf<typeof generateImage>, Handle>;

export async function start({ prompt, image_size, seed }: Args, { http }: Context): Promise<Status> {
  const queued = await http.post('/fal-ai/flux/schnell', {
    json: { prompt, image_size, seed },
    reply: submitReply,
  });
  const handle = {
    statusPath: queued.status_url,
    resultPath: queued.response_url,
    cancelPath: queued.cancel_url,
    resultAttempts: 0,
  };
  return running(handle, POLL_AFTER_MS);
}

export async function poll(handle: Handle, args: Args, context: Context): Promise<Status> {
  const job = await context.http.get(handle.statusPath, { reply: statusReply }).catch(onStatus(404));
  if (job instanceof ProviderFailure) return unknownJob();
  if (job.status !== 'COMPLETED') return running(handle, POLL_AFTER_MS);
  if (job.error_type === 'content_policy_violation')
    return failedWith(new ProviderFailure('request_refused', REFUSED_BY_POLICY));
  if (job.error) return failedJob('It failed to make the image.');
  return collect(handle, args, context);
}

/** Not every failure shows in the status, so only an image in the result is a success. */
async function collect(handle: Handle, args: Args, { http, prices }: Context): Promise<Status> {
  try {
    const { images, seed, has_nsfw_concepts } = await http.get(handle.resultPath, { reply: resultReply });
    const costNanoUsd = prices.megapixel;
    // Such an image is blank, and probably billed all the same.
    if (has_nsfw_concepts?.includes(true)) {
      return failedWith(new ProviderFailure('request_refused', REFUSED_BY_POLICY, { costNanoUsd }));
    }
    return { status: 'completed', raw: { images, seed: seed ?? args.seed }, costNanoUsd };
  } catch (error) {
    if (!(error instanceof ProviderFailure)) throw error;
    const resultAttempts = handle.resultAttempts + 1;
    if (error.kind === 'request_refused' || resultAttempts >= MAX_RESULT_ATTEMPTS) return failedWith(error);
    return running({ ...handle, resultAttempts }, POLL_AFTER_MS * resultAttempts);
  }
}

/** A job that was told to stop may still finish, and fal does not say whether it then bills. The operator bears that. */
export async function cancel(handle: Handle, args: Args, context: Context): Promise<Status> {
  const answer = await context.http.send('PUT', handle.cancelPath).catch(onStatus(400, 404));
  const isTooLate =
    answer instanceof ProviderFailure
      ? answer.details.httpStatus === 400
      : answer.peek(cancelReply)?.status === 'ALREADY_COMPLETED';
  if (isTooLate) return collect(handle, args, context);
  return { status: 'cancelled', costNanoUsd: 0n, providerCostNanoUsd: context.prices.megapixel };
}
