import { z } from 'zod';
import type { ProviderApi } from '../core/provider-http.js';
import { maybeText, orEmpty } from '../shared/reply-fields.js';

const hit = z.object({
  url: z.string(),
  title: maybeText,
  description: maybeText,
  page_age: maybeText,
});

export const searchReply = orEmpty(
  z.object({ web: z.object({ results: z.array(hit) }) }),
  { type: z.literal('search') },
  { web: { results: [] } },
);

const errorBody = z.object({ error: z.object({ code: z.string(), meta: z.unknown().optional() }) });

export const api: ProviderApi = {
  baseUrl: 'https://api.search.brave.com',
  authorize: (key) => ({ headers: { 'x-subscription-token': key } }),
  classify(response) {
    if (response.status === 200) return undefined;
    const { code, meta } = response.peek(errorBody)?.error ?? {};
    const lacksKey = code === 'VALIDATION' && JSON.stringify(meta ?? {}).includes('x-subscription-token');
    if (code === 'SUBSCRIPTION_TOKEN_INVALID' || lacksKey) return 'key_rejected';
    if (code === 'QUOTA_LIMITED') return 'quota_spent';
    if (response.status === 403) return 'key_rejected';
    if (response.status !== 429) return undefined;
    // The header holds two waits: for the limit of the second, then for that of the month.
    return response.rateLimited(Number.parseFloat(response.header('x-ratelimit-reset') ?? '') * 1000);
  },
};
