import { z } from 'zod';
import type { ProviderApi } from '../core/provider-http.js';
import { REFUSED_BY_POLICY } from '../shared/job-statuses.js';
import { maybeNumber, maybeText } from '../shared/reply-fields.js';

const webUrl = z.url({ protocol: /^https?$/ });

/**
 * Only the path of a URL that fal names is kept, so the key goes to the configured host and no other. Whatever
 * comes before the model's owner belongs to the operator's base URL, which is added again.
 */
const queuePath = webUrl.transform((url) => {
  const { pathname } = new URL(url);
  return pathname.slice(Math.max(pathname.lastIndexOf('/fal-ai/'), 0));
});

export const submitReply = z.object({
  status_url: queuePath,
  response_url: queuePath,
  cancel_url: queuePath,
});

/** There is no failed status: a failed job is `COMPLETED`, and may have an `error`. */
export const statusReply = z.object({
  status: z.enum(['IN_QUEUE', 'IN_PROGRESS', 'COMPLETED']),
  error: maybeText,
  error_type: maybeText,
});

export const resultReply = z.object({
  images: z.array(z.object({ url: webUrl })).min(1),
  seed: maybeNumber,
  has_nsfw_concepts: z.array(z.boolean()).nullish(),
});

export const cancelReply = z.object({ status: maybeText });

export const api: ProviderApi = {
  baseUrl: 'https://queue.fal.run',
  authorize: (key) => ({ headers: { authorization: `Key ${key}` } }),
  // Its `detail` is a string or a list, and a body may not be JSON at all.
  classify(response) {
    if (response.status === 403)
      return response.bytes.includes('Exhausted balance') ? 'quota_spent' : 'key_rejected';
    if (response.status === 422 && response.bytes.includes('content_policy_violation')) {
      return response.failure('request_refused', REFUSED_BY_POLICY);
    }
    return undefined;
  },
};
