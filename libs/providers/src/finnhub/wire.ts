import { MINUTE_MS } from '@toolbooth/contracts';
import { z } from 'zod';
import type { ProviderApi } from '../core/provider-http.js';
import { maybeNumber, maybeText } from '../shared/reply-fields.js';

export const quoteReply = z.object({
  c: z.number(),
  d: maybeNumber,
  dp: maybeNumber,
  h: maybeNumber,
  l: maybeNumber,
  o: maybeNumber,
  pc: maybeNumber,
  t: maybeNumber,
});

/** It is `{}` for a fund, which is quoted but has no profile. */
export const profileReply = z.object({
  name: maybeText,
  ticker: maybeText,
  country: maybeText,
  currency: maybeText,
  exchange: maybeText,
  ipo: maybeText,
  marketCapitalization: maybeNumber,
  shareOutstanding: maybeNumber,
  logo: maybeText,
  phone: maybeText,
  weburl: maybeText,
  finnhubIndustry: maybeText,
});

const errorBody = z.object({ error: maybeText });

export const api: ProviderApi = {
  baseUrl: 'https://finnhub.io',
  authorize: (key) => ({ headers: { 'x-finnhub-token': key } }),
  classify(response) {
    if (response.status === 403) {
      return response.failure(
        'request_refused',
        "The key's plan does not cover that symbol. Most plans cover US stocks only.",
      );
    }
    if (response.status === 429) return response.rateLimited(MINUTE_MS);
    if (response.status === 200 && response.peek(errorBody)?.error) {
      return response.failure('provider_error', 'It reported an error.');
    }
    return undefined;
  },
};
