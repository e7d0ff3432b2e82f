import { type ArgsOf, webExtract, webMap, webScrape, type RawWebScrape } from '@toolbooth/catalog';
import { maxUsd, type NanoUsd, usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { ProviderFailure } from '../core/provider-failure.js';
import { rowsOf } from '../shared/reply-fields.js';
import { pageFailure } from '../shared/web-answers.js';
import { noteMainContentOnly } from '../shared/web-requests.js';
import { defineAdapter, type Prices } from './prices.js';
import { type Relay, relayed } from './relay.js';
import { linkRow, pageRow } from './rows.js';
import { RouteFailure } from './wire.js';

/** The ceiling has to cover this, although an extraction costs less. */
const EXTRACTION_RESERVE = usd('0.01');

const pagesOutput = z.object({ pages: rowsOf(pageRow) });
const linksOutput = z.object({ results: rowsOf(linkRow) });
const dataOutput = z.object({ data: z.unknown() });

/** When every provider fails on one page, the page is the likely cause. */
function asPageFailure(error: unknown): never {
  throw error instanceof RouteFailure ? pageFailure(null, error.details.costNanoUsd) : error;
}

export async function readPage(
  relay: Relay,
  url: string,
  prices: Prices,
  ceilingNanoUsd?: NanoUsd,
): Promise<RawWebScrape> {
  const call = { endpoint: 'treg.web.extract', json: { url }, listNanoUsd: prices.page, ceilingNanoUsd };
  const page = (await relay.routed(call, pagesOutput).catch(asPageFailure))?.pages[0];
  if (!page?.content) throw pageFailure();
  return page;
}

export const scrape = defineAdapter(webScrape, {
  quote: (_args, { page }) => ({ priceNanoUsd: page }),
  run: relayed((relay, args, { prices, note }) => {
    noteMainContentOnly(args, note);
    return readPage(relay, args.url, prices);
  }),
});

export const map = defineAdapter(webMap, {
  features: ['search'],
  quote: (_args, prices) => ({ priceNanoUsd: prices.map }),
  run: relayed(async (relay, { url, search, max_results }, { prices }) => {
    const call = {
      endpoint: 'treg.web.map',
      json: { url, q: search, limit: max_results },
      listNanoUsd: prices.map,
    };
    return { links: (await relay.routed(call, linksOutput).catch(asPageFailure))?.results ?? [] };
  }),
});

/** treg's first choice takes the schema to describe one record of many. */
function inShapeOf({ schema }: ArgsOf<typeof webExtract>, data: unknown): unknown {
  const wantsObject = schema.type === 'object' || (schema.type === undefined && 'properties' in schema);
  return wantsObject && Array.isArray(data) ? data[0] : data;
}

export const extract = defineAdapter(webExtract, {
  quote: (_args, { extraction }) => ({
    priceNanoUsd: extraction,
    minNanoUsd: maxUsd(extraction, EXTRACTION_RESERVE),
  }),
  run: relayed(async (relay, args, { prices }) => {
    const json = { url: args.url, schema: args.schema, instruction: args.prompt };
    const call = { endpoint: 'treg.web.extract.structured', json, listNanoUsd: prices.extraction };
    const data = inShapeOf(args, (await relay.routed(call, dataOutput).catch(asPageFailure))?.data);
    if (data === undefined || data === null)
      throw new ProviderFailure('target_unreadable', 'It extracted nothing from the page.');
    return { data };
  }),
});
