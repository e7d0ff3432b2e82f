import { z } from 'zod';
import type { ProviderApi } from '../core/provider-http.js';
import { maybeNumber, maybeText, orEmpty } from '../shared/reply-fields.js';

const token = z.object({
  name: maybeText,
  symbol: z.string(),
  chain: z.string(),
  address: z.string(),
  price: maybeNumber,
  volume_24h: maybeNumber,
  market_cap: maybeNumber,
});

export type Token = z.infer<typeof token>;

export const searchReply = orEmpty(
  z.object({ tokens: z.array(token) }),
  { total_results: z.literal(0) },
  { tokens: [] },
);

export const informationReply = z.object({
  data: z.object({ token_details: z.object({ circulating_supply: maybeNumber }).nullish() }).nullable(),
});

const errorBody = z.object({ code: maybeText, retry_after: maybeNumber });

export const api: ProviderApi = {
  baseUrl: 'https://api.nansen.ai',
  authorize: (key) => ({ headers: { apikey: key } }),
  classify(response) {
    if (response.status === 200) return undefined;
    const { code, retry_after } = response.peek(errorBody) ?? {};
    if (code === 'insufficient_credits') return 'quota_spent';
    // Its 402 offers a caller with no key to pay by the call.
    const isNotPermitted = code === 'plan_upgrade_required' || code === 'geo_blocked';
    if (response.status === 402 || response.status === 403 || isNotPermitted) return 'key_rejected';
    return response.status === 429 ? response.rateLimited((retry_after ?? 0) * 1000) : undefined;
  },
};
