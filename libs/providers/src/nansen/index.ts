import { financialData } from '@toolbooth/catalog';
import { ProviderFailure } from '../core/provider-failure.js';
import type { ProviderHttp } from '../core/provider-http.js';
import type { Provider } from '../core/provider.js';
import { ignoreKind } from '../shared/web-answers.js';
import { defineAdapter, prices } from './prices.js';
import { informationReply, searchReply, type Token, api } from './wire.js';

const SEARCH_LIMIT = 25;

/** A slug such as `usd-coin` stands for the name `USD Coin`. */
function asWords(text: string): string {
  return text.toLowerCase().replaceAll('-', ' ');
}

/** The search also finds imitations and copies on other chains. The largest exact match is the real one. */
function bestMatch(tokens: Token[], wanted: string): Token | undefined {
  return tokens
    .filter(({ symbol, name, price }) => price && [symbol, name ?? ''].map(asWords).includes(asWords(wanted)))
    .toSorted(
      (one, other) =>
        (other.market_cap ?? 0) - (one.market_cap ?? 0) || (other.volume_24h ?? 0) - (one.volume_24h ?? 0),
    )[0];
}

async function circulatingSupply(http: ProviderHttp, { chain, address }: Token): Promise<number | undefined> {
  const json = { chain, token_address: address, timeframe: '1d' };
  const reply = http.post('/api/v1/tgm/token-information', { json, reply: informationReply });
  // Some tokens are refused here although the search knows them.
  const information = await reply.catch(ignoreKind('request_refused'));
  return information?.data?.token_details?.circulating_supply ?? undefined;
}

const crypto = defineAdapter(financialData, {
  features: ['crypto', 'on-chain'],
  example: { asset_type: 'crypto', symbol: 'ETH' },
  supports: ({ asset_type }) => asset_type === 'crypto',
  quote: (_args, { lookup }) => ({ priceNanoUsd: lookup }),
  async run({ symbol }, { http, prices, note }) {
    const isSlug = symbol === symbol.toLowerCase();
    const { tokens } = await http.post('/api/v1/search/general', {
      json: { search_query: isSlug ? asWords(symbol) : symbol, result_type: 'token', limit: SEARCH_LIMIT },
      reply: searchReply,
    });
    const token = bestMatch(tokens, symbol);
    if (!token) throw new ProviderFailure('target_missing', 'No token with a price has that ticker or name.');

    note(
      `These figures are for the token's contract on ${token.chain}, with no rank, dominance or price changes.`,
    );
    return {
      // Its `rank` is no rank by market cap, and the unit of its price changes is not documented.
      raw: {
        symbol: token.symbol,
        name: token.name,
        price_usd: token.price,
        market_cap_usd: token.market_cap,
        volume_24h_usd: token.volume_24h,
        circulating_supply: await circulatingSupply(http, token),
        last_updated: new Date().toISOString(),
      },
      costNanoUsd: prices.lookup,
    };
  },
});

export const nansen: Provider = {
  id: 'nansen',
  description: 'On-chain figures for a token',
  ...api,
  prices,
  adapters: [crypto],
};
