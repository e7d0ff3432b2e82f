import { type ArgsOf, companySimilar, findSimilar } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import type { AttemptContext } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { afterSpending, onStatus } from '../shared/web-answers.js';
import { quoteSized, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import { toCompany } from './entities.js';
import { defineAdapter, type Prices, searchPrice } from './prices.js';
import {
  contentsReply,
  highlights,
  MAX_URL_CHARS,
  openingBody,
  reportedCost,
  type SearchReply,
  searchReply,
  toHits,
  toSimilarityQuery,
} from './wire.js';

interface SimilarRequest {
  url: string;
  /** Sent on either way of asking. */
  options: object;
  forFindSimilar?: object;
  forSearch?: object;
}

/** Exa has deprecated `/findSimilar`. Once it is gone, the page's opening text serves as a query. */
async function searchSimilar(
  { url, options, forFindSimilar, forSearch }: SimilarRequest,
  { http, prices }: AttemptContext<Prices>,
): Promise<{ reply: SearchReply; costNanoUsd: NanoUsd }> {
  const costOf = (reply: SearchReply): NanoUsd =>
    reportedCost(reply) ?? searchPrice(reply.results.length, prices);
  const similar = await http
    .post('/findSimilar', { json: { url, ...options, ...forFindSimilar }, reply: searchReply })
    .catch(onStatus(404, 410));
  if (!(similar instanceof ProviderFailure)) return { reply: similar, costNanoUsd: costOf(similar) };

  const opening = await http.post('/contents', { json: openingBody(url), reply: contentsReply });
  const readCost = reportedCost(opening) ?? prices.page * BigInt(opening.results.length);
  const reply = await http
    .post('/search', {
      json: { query: toSimilarityQuery(opening, readCost), ...options, ...forSearch },
      reply: searchReply,
    })
    .catch(afterSpending(readCost));
  return { reply, costNanoUsd: readCost + costOf(reply) };
}

/** Priced for the way that also reads the page. */
function sizeOf(wanted: number, spare: number, prices: Prices): SizedRequest {
  return {
    wanted,
    unit: 'results',
    priceOf: (results) => prices.page + searchPrice(results + spare, prices),
  };
}

export function similarRequestOf(
  { url, include_domains, exclude_domains }: ArgsOf<typeof findSimilar>,
  numResults: number,
): SimilarRequest {
  const host = new URL(url).hostname.replace(/^www\./, '');
  return {
    url,
    options: { numResults, includeDomains: include_domains, contents: { highlights } },
    // A caller who names domains may well mean the page's own.
    forFindSimilar: { excludeDomains: exclude_domains, excludeSourceDomain: !include_domains },
    forSearch: { excludeDomains: include_domains ? exclude_domains : [host, ...(exclude_domains ?? [])] },
  };
}

export const similarPages = defineAdapter(findSimilar, {
  supports: ({ url }) => url.length <= MAX_URL_CHARS,
  quote: ({ max_results }, prices) => quoteSized(sizeOf(max_results, 0, prices)),
  async run(args, context) {
    const numResults = sizeWithinCap(sizeOf(args.max_results, 0, context.prices), context);
    const { reply, costNanoUsd } = await searchSimilar(similarRequestOf(args, numResults), context);
    return {
      raw: { results: toHits(reply, context.note).filter(({ url }) => url !== args.url) },
      costNanoUsd,
    };
  },
});

export const similarCompanies = defineAdapter(companySimilar, {
  quote: ({ max_results }, prices) => quoteSized(sizeOf(max_results, 1, prices)),
  async run({ domain, max_results }, context) {
    // One result is likely to be the company itself.
    const numResults = sizeWithinCap(sizeOf(max_results, 1, context.prices), context) + 1;
    const request = { url: `https://${domain}`, options: { numResults, category: 'company' } };
    const { reply, costNanoUsd } = await searchSimilar(request, context);
    return { raw: { companies: reply.results.map(toCompany) }, costNanoUsd };
  },
});
