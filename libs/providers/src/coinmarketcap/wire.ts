import { MINUTE_MS } from '@toolbooth/contracts';
import { z } from 'zod';
import type { FailureKind } from '../core/provider-failure.js';
import type { ProviderApi } from '../core/provider-http.js';
import { maybeCount, maybeNumber, maybeText } from '../shared/reply-fields.js';

const quote = z.object({
  symbol: maybeText,
  price: maybeNumber,
  percent_change_1h: maybeNumber,
  percent_change_24h: maybeNumber,
  percent_change_7d: maybeNumber,
  percent_change_30d: maybeNumber,
  market_cap: maybeNumber,
  volume_24h: maybeNumber,
  market_cap_dominance: maybeNumber,
  last_updated: maybeText,
});

/** The maker's spec has a list of quotes, and its guide an object of them. */
const usdQuote = z.union([
  z.array(quote).transform((quotes) => quotes.find(({ symbol }) => symbol === 'USD')),
  z.object({ USD: quote.optional() }).transform(({ USD }) => USD),
]);

const coin = z.object({
  symbol: maybeText,
  name: maybeText,
  slug: maybeText,
  cmc_rank: maybeNumber,
  circulating_supply: maybeNumber,
  max_supply: maybeNumber,
  quote: usdQuote.nullish(),
});

export type Coin = z.infer<typeof coin>;

const coins = z.array(coin);

/** The maker's spec has an envelope, and its SDK a bare list. */
export const quotesReply = z.union([
  z
    .object({ data: coins, status: z.object({ credit_count: maybeCount }).nullish() })
    .transform(({ data, status }) => ({ coins: data, credits: status?.credit_count ?? 1 })),
  coins.transform((list) => ({ coins: list, credits: 1 })),
]);

const statusBody = z.object({
  status: z.object({ error_code: z.coerce.number(), error_message: maybeText }),
});

const FAILURES: Partial<Record<number, FailureKind>> = {
  400: 'request_refused',
  1001: 'key_rejected',
  1002: 'key_rejected',
  1003: 'quota_spent',
  1004: 'quota_spent',
  1005: 'key_rejected',
  1006: 'key_rejected',
  1007: 'key_rejected',
  1008: 'rate_limited',
  1009: 'quota_spent',
  1010: 'quota_spent',
  1011: 'rate_limited',
};

export const api: ProviderApi = {
  baseUrl: 'https://pro-api.coinmarketcap.com',
  authorize: (key) => ({ headers: { 'x-cmc_pro_api_key': key } }),
  classify(response) {
    const { error_code: code, error_message: message } = response.peek(statusBody)?.status ?? {};
    if (!code) return response.status === 403 ? 'key_rejected' : undefined;
    if (code === 400 && /\b(slug|symbol)s?\b/i.test(message ?? '')) return 'target_missing';
    const kind = FAILURES[code] ?? (response.status < 300 ? 'provider_error' : undefined);
    return kind === 'rate_limited' ? response.rateLimited(MINUTE_MS) : kind;
  },
};
