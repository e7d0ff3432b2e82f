import { findSimilar, webAnswer, webSearch } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import { z } from 'zod';
import type { AttemptContext } from '../core/adapter.js';
import { similarRequestOf } from '../exa/similar.js';
import * as exa from '../exa/wire.js';
import * as parallel from '../parallel/wire.js';
import { rowsOf } from '../shared/reply-fields.js';
import { type Hit, keptHits, withContent } from '../shared/result-pages.js';
import { emptyAnswer, ignoreFailure } from '../shared/web-answers.js';
import type { SearchArgs } from '../shared/web-requests.js';
import { pastTen, quoteSized, searchSize, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import { readPage } from './pages.js';
import { defineAdapter, type Prices } from './prices.js';
import { type Relay, relayed } from './relay.js';
import { hitRow } from './rows.js';

interface SearchEndpoint {
  through: 'treg' | 'parallel' | 'exa';
  endpoint: string;
  price: keyof Prices;
}

const routed = (endpoint: string, price: SearchEndpoint['price']): SearchEndpoint => ({
  through: 'treg',
  endpoint,
  price,
});
const onExa = (endpoint: string): SearchEndpoint => ({ through: 'exa', endpoint, price: 'category_search' });
const onParallel: SearchEndpoint = {
  through: 'parallel',
  endpoint: 'parallel.web.search',
  price: 'filtered_search',
};

/** A routed search takes no domain or date, so a search with either names its provider. */
const ENDPOINTS: Partial<Record<string, { plain?: SearchEndpoint; filtered: SearchEndpoint }>> = {
  general: { plain: routed('treg.web.search', 'search'), filtered: onParallel },
  github: { filtered: onParallel },
  news: { plain: routed('treg.web.search.news', 'filtered_search'), filtered: onExa('exa.web.search.news') },
  research_paper: {
    plain: routed('treg.web.search.publications', 'filtered_search'),
    filtered: onExa('exa.web.search.publications'),
  },
  company: { filtered: onExa('exa.companies.search') },
  people: { filtered: onExa('exa.people.search') },
};

const hitsOutput = z.object({ results: rowsOf(hitRow) });

function endpointOf({ category, include_domains, exclude_domains, time_range }: SearchArgs): SearchEndpoint {
  const { plain, filtered } = ENDPOINTS[category ?? 'general'] ?? { filtered: onExa('exa.web.search') };
  return (include_domains ?? exclude_domains ?? time_range) ? filtered : (plain ?? filtered);
}

function searchPrice({ through, price }: SearchEndpoint, results: number, prices: Prices): NanoUsd {
  return prices[price] + (through === 'treg' ? 0n : prices.further_result * pastTen(results));
}

function sizeOf(args: SearchArgs, prices: Prices): SizedRequest {
  return searchSize(args, prices.page, (results) => searchPrice(endpointOf(args), results, prices));
}

async function find(
  relay: Relay,
  args: SearchArgs,
  count: number,
  { prices, note }: AttemptContext<Prices>,
): Promise<Hit[]> {
  const target = endpointOf(args);
  const call = { endpoint: target.endpoint, listNanoUsd: searchPrice(target, count, prices) };
  if (target.through === 'treg')
    return (
      (await relay.routed({ ...call, json: { q: args.query, limit: count } }, hitsOutput))?.results ?? []
    );
  if (target.through === 'parallel')
    return parallel.toHits(
      await relay.direct({ ...call, json: parallel.searchBody(args, count) }, parallel.searchReply),
    );
  const json = exa.searchBody({ ...args, include_content: false }, count, note);
  return exa.toHits(await relay.direct({ ...call, json }, exa.searchReply), note);
}

export const search = defineAdapter(webSearch, {
  features: ['news', 'company', 'people', 'research_paper', 'github', 'financial_report', 'page content'],
  supports: ({ category }) => category !== 'pdf',
  quote: (args, prices) => quoteSized(sizeOf(args, prices)),
  run: relayed(async (relay, args, context) => {
    const count = sizeWithinCap(sizeOf(args, context.prices), context);
    const hits = keptHits(await find(relay, args, count, context), args, count);
    if (!args.include_content || hits.length === 0) return { results: hits };

    const shareNanoUsd = relay.leftNanoUsd / BigInt(hits.length);
    const pages = hits.map(async ({ url }) => {
      const page = await readPage(relay, url, context.prices, shareNanoUsd).catch(ignoreFailure);
      return { url, content: page?.content };
    });
    return { results: withContent(hits, await Promise.all(pages), context.note) };
  }),
});

export const answer = defineAdapter(webAnswer, {
  quote: (_args, prices) => ({ priceNanoUsd: prices.answer }),
  run: relayed(async (relay, { query }, { prices }) => {
    const call = { endpoint: 'exa.web.answer', json: { query }, listNanoUsd: prices.answer };
    const reply = await relay.direct(call, exa.answerReply);
    if (!reply.answer.trim()) throw emptyAnswer();
    return { answer: reply.answer, citations: reply.citations ?? [] };
  }),
});

const similaritySearch = onExa('exa.web.search');

function similarSize(wanted: number, prices: Prices): SizedRequest {
  return {
    wanted,
    unit: 'results',
    priceOf: (results) => prices.page_opening + searchPrice(similaritySearch, results, prices),
  };
}

/** treg has retired its call for similar pages, so the page's opening text serves as a query. */
export const similarPages = defineAdapter(findSimilar, {
  supports: ({ url }) => url.length <= exa.MAX_URL_CHARS,
  quote: ({ max_results }, prices) => quoteSized(similarSize(max_results, prices)),
  run: relayed(async (relay, args, context) => {
    const { prices, note } = context;
    const count = sizeWithinCap(similarSize(args.max_results, prices), context);
    const read = {
      endpoint: 'exa.web.contents.get',
      json: exa.openingBody(args.url),
      listNanoUsd: prices.page_opening,
    };
    const query = exa.toSimilarityQuery(await relay.direct(read, exa.contentsReply));
    const { options, forSearch } = similarRequestOf(args, count);
    const reply = await relay.direct(
      {
        endpoint: similaritySearch.endpoint,
        json: { query, ...options, ...forSearch },
        listNanoUsd: searchPrice(similaritySearch, count, prices),
      },
      exa.searchReply,
    );
    return { results: exa.toHits(reply, note).filter(({ url }) => url !== args.url) };
  }),
});
