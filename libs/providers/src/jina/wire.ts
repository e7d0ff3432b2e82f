import { z } from 'zod';
import type { FailureKind, ProviderFailure } from '../core/provider-failure.js';
import { bearer, type ProviderResponse, type ProviderApi } from '../core/provider-http.js';
import { ifValid, maybeCount, maybeText } from '../shared/reply-fields.js';

const usage = z.object({ tokens: maybeCount }).nullish();

export const readReply = z.object({
  data: z
    .object({
      url: maybeText,
      title: maybeText,
      description: maybeText,
      content: maybeText,
      warning: maybeText,
      httpStatus: ifValid(z.number()),
      metadata: z.object({ lang: maybeText }).nullish(),
      usage,
    })
    .refine(({ url, content }) => url ?? content),
  meta: z.object({ usage }).nullish(),
});

const errorBody = z.object({
  name: maybeText,
  message: maybeText,
  retryAfter: ifValid(z.number()),
});

/** Reader could not load the page, has paused it, or may not fetch it. Another provider might. */
const PAGE_ERRORS = ['AssertionFailureError', 'OperationNotAllowedError'];
const PAGE_STATUSES = [413, 422, 451];

function classify(response: ProviderResponse): FailureKind | ProviderFailure | undefined {
  const { status } = response;
  if (status === 200) return undefined;
  const { name, message, retryAfter } = response.peek(errorBody) ?? {};
  if (PAGE_ERRORS.includes(name ?? '') || PAGE_STATUSES.includes(status)) {
    return response.failure('target_unreadable', 'It could not read the page.');
  }
  if (status === 400 && /resolve/i.test(message ?? '')) {
    return response.failure('target_missing', 'The domain of that URL does not exist.');
  }
  if (name === 'TierFeatureConstraintError') return 'request_refused';
  if (status === 409) return 'over_cap';
  if (status !== 429) return undefined;
  const untilDateMs = Date.parse(response.header('retry-after') ?? '') - Date.now();
  return response.rateLimited(retryAfter === undefined ? untilDateMs : retryAfter * 1000);
}

export const api: ProviderApi = { baseUrl: 'https://r.jina.ai', authorize: bearer, classify };
