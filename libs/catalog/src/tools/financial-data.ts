import { z } from 'zod';
import { normalized } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import {
  knownNumber,
  knownText,
  lineOrNull,
  type Loose,
  type Maybe,
  numberOrNull,
} from '../results/fields.js';
import { isoDate } from '../text/iso-date.js';

const stockQuote = z.object({
  price: knownNumber,
  change: knownNumber,
  percent_change: knownNumber,
  day_high: knownNumber,
  day_low: knownNumber,
  open: knownNumber,
  previous_close: knownNumber,
  timestamp: knownNumber.describe('Unix time, in seconds.'),
});

const stockProfile = z.object({
  name: knownText,
  ticker: knownText,
  country: knownText,
  currency: knownText,
  exchange: knownText,
  ipo: knownText.describe('YYYY-MM-DD.'),
  market_capitalization: knownNumber.describe('In millions.'),
  shares_outstanding: knownNumber.describe('In millions.'),
  logo: knownText,
  phone: knownText,
  weburl: knownText,
  industry: knownText,
});

const coin = z.object({
  name: knownText,
  slug: knownText,
  rank: knownNumber,
  price_usd: knownNumber,
  percent_change_1h: knownNumber,
  percent_change_24h: knownNumber,
  percent_change_7d: knownNumber,
  percent_change_30d: knownNumber,
  market_cap_usd: knownNumber,
  volume_24h_usd: knownNumber,
  circulating_supply: knownNumber,
  max_supply: knownNumber,
  dominance_pct: knownNumber,
  last_updated: knownText.describe('ISO 8601.'),
});

/** A stock fills `quote` and `profile`; a coin fills the other fields. */
type RawFinancialData = Loose<
  {
    symbol: string;
    quote: Loose<z.infer<typeof stockQuote>>;
    profile: Loose<z.infer<typeof stockProfile>>;
  } & z.infer<typeof coin>
>;

const assetType = z.enum(['stock', 'crypto']);

export const financialData = defineTool({
  name: 'financial_data',
  title: 'Financial Data',
  description:
    'Get the current price and market data of one US stock or one cryptocurrency. A stock comes with quote and profile; a cryptocurrency with its price, changes, market cap, volume and supply. It has no price history.',
  input: z
    .object({
      asset_type: assetType.describe('stock for US equities, crypto for a cryptocurrency.'),
      symbol: normalized(
        100,
        toSymbol,
        'Must be one ticker, such as AAPL or BTC, or the slug of a coin, such as bitcoin.',
      ).describe('A ticker such as AAPL or BTC, or the slug of a coin such as bitcoin.'),
    })
    .overwrite((args) =>
      args.asset_type === 'stock' ? { ...args, symbol: args.symbol.toUpperCase() } : args,
    ),
  output: z.object({
    asset_type: assetType,
    symbol: z.string(),
    quote: stockQuote.optional().describe('For a stock.'),
    profile: stockProfile.optional().describe('For a stock.'),
    ...coin.partial().shape,
  }),
  example: { asset_type: 'stock', symbol: 'AAPL' },
  useCases: ['trading', 'analytics', 'research'],
  tags: ['finance', 'market-data'],
  normalize(raw: RawFinancialData, { asset_type, symbol }) {
    const asset = { asset_type, symbol: lineOrNull(raw.symbol) ?? symbol.toUpperCase() };
    return asset_type === 'stock'
      ? {
          ...asset,
          quote: everyField(stockQuote, raw.quote),
          profile: everyField(stockProfile, raw.profile),
        }
      : { ...asset, ...everyField(coin, raw), last_updated: isoDate(raw.last_updated) ?? null };
  },
});

/** `$AAPL` is `AAPL`, and `Bitcoin Cash` is the slug `bitcoin-cash`. */
function toSymbol(written: string): string | undefined {
  const bare = written.replace(/^\$/, '');
  const symbol = bare.includes(' ') ? bare.toLowerCase().replace(/ +/g, '-') : bare;
  return /^[\p{L}\d^][\p{L}\d.:=/_-]*$/u.test(symbol) ? symbol : undefined;
}

/** Exactly the fields of `shape`, with null for each that the provider lacks. */
function everyField<Shape extends z.ZodObject>(
  shape: Shape,
  raw: Maybe<Loose<z.infer<Shape>>>,
): z.infer<Shape> {
  const given: Record<string, unknown> = raw ?? {};
  const fields = Object.keys(shape.shape).map((name) => {
    const value = given[name];
    return [
      name,
      typeof value === 'number' ? numberOrNull(value) : typeof value === 'string' ? lineOrNull(value) : null,
    ];
  });
  return Object.fromEntries(fields) as z.infer<Shape>;
}
