import type { Coin } from './wire.js';

export interface Lookup {
  by: 'symbol' | 'slug';
  value: string;
}

/**
 * The lookups to make, in rounds; the first round that finds a coin is the last. `BTC` is surely a ticker,
 * but `btc` may also be a minor coin's slug and `bitcoin` a meme coin's ticker, so those are asked both ways.
 * What fits neither pattern is never sent, since CoinMarketCap would refuse it.
 */
export function planLookups(input: string): Lookup[][] {
  const symbol = input.toUpperCase();
  const slug = input.toLowerCase();
  const lookups: Lookup[] = [];
  if (/^[A-Z0-9$@-]+$/.test(symbol)) lookups.push({ by: 'symbol', value: symbol });
  if (/^[a-z0-9-]+$/.test(slug)) lookups.push({ by: 'slug', value: slug });
  return input === symbol ? lookups.map((lookup) => [lookup]) : [lookups];
}

/** Many coins can share a ticker. The best ranked one that has a price is the one that people mean. */
export function bestMatch(coins: Coin[], lookups: Lookup[]): Coin | undefined {
  const rank = (coin: Coin): number => coin.cmc_rank ?? Number.MAX_SAFE_INTEGER;
  return coins
    .filter((coin) => lookups.some(({ by, value }) => coin[by]?.toLowerCase() === value.toLowerCase()))
    .filter((coin) => typeof coin.quote?.price === 'number')
    .toSorted((one, other) => rank(one) - rank(other))[0];
}
