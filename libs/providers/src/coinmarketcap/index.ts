import { type RawOf, financialData } from '@toolbooth/catalog';
import type { z } from 'zod';
import { ProviderFailure } from '../core/provider-failure.js';
import type { ProviderHttp } from '../core/provider-http.js';
import type { Provider } from '../core/provider.js';
import { ignoreKind } from '../shared/web-answers.js';
import { bestMatch, type Lookup, planLookups } from './lookups.js';
import { defineAdapter, prices } from './prices.js';
import { type Coin, quotesReply, api } from './wire.js';

async function lookUp(http: ProviderHttp, { by, value }: Lookup): Promise<z.infer<typeof quotesReply>> {
  const query = { [by]: value, convert: 'USD', skip_invalid: true };
  const reply = http.get('/v3/cryptocurrency/quotes/latest', { query, reply: quotesReply });
  // A miss comes as an empty list or as an error, and the other lookup may still find the coin.
  return (await reply.catch(ignoreKind('target_missing'))) ?? { coins: [], credits: 0 };
}

function toRaw({ quote, ...coin }: Coin): RawOf<typeof financialData> {
  return {
    symbol: coin.symbol,
    name: coin.name,
    slug: coin.slug,
    rank: coin.cmc_rank,
    price_usd: quote?.price,
    percent_change_1h: quote?.percent_change_1h,
    percent_change_24h: quote?.percent_change_24h,
    percent_change_7d: quote?.percent_change_7d,
    percent_change_30d: quote?.percent_change_30d,
    market_cap_usd: quote?.market_cap,
    volume_24h_usd: quote?.volume_24h,
    circulating_supply: coin.circulating_supply,
    max_supply: coin.max_supply,
    dominance_pct: quote?.market_cap_dominance,
    last_updated: quote?.last_updated,
  };
}

const crypto = defineAdapter(financialData, {
  features: ['crypto', 'rank', 'dominance'],
  example: { asset_type: 'crypto', symbol: 'ETH' },
  supports: ({ asset_type }) => asset_type === 'crypto',
  quote: ({ symbol }, { credit }) => ({ priceNanoUsd: credit * BigInt(planLookups(symbol).flat().length) }),
  async run({ symbol }, { http, prices }) {
    const rounds = planLookups(symbol);
    if (rounds.flat().length === 0) {
      throw new ProviderFailure('request_refused', 'It takes one ticker or slug, such as BTC or bitcoin.');
    }
    let costNanoUsd = 0n;
    for (const lookups of rounds) {
      const answers = await Promise.all(lookups.map((lookup) => lookUp(http, lookup)));
      for (const { credits } of answers) costNanoUsd += prices.credit * BigInt(credits);
      const coin = bestMatch(
        answers.flatMap(({ coins }) => coins),
        lookups,
      );
      if (coin) return { raw: toRaw(coin), costNanoUsd };
    }
    throw new ProviderFailure('target_missing', 'No coin with a price has that ticker or slug.', {
      costNanoUsd,
    });
  },
});

export const coinmarketcap: Provider = {
  id: 'coinmarketcap',
  description: 'Cryptocurrency prices, ranks and supply',
  ...api,
  prices,
  adapters: [crypto],
};
