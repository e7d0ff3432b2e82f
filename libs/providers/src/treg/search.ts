import { findSimilar, webAnswer, webSearch } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import { z } from 'zod';
import type { AttemptContext } from '../core/adapter.js';
import { likenessOf } from '../exa/similar.js';
import * as exa from '../exa/wire.js';
import * as parallel from '../parallel/wire.js';
import { type Hit, keptHits, withContent } from '../shared/result-pages.js';
import { emptyAnswer, orNothing } from '../shared/web-answers.js';
import type { SearchArgs } from '../shared/web-requests.js';
import { pastTen, quoteSized, type Sized, sizeWithinCap } from '../shared/within-cap.js';
import { readPage } from './pages.js';
import { defineAdapter, type Prices } from './prices.js';
import { Relay } from './relay.js';
import { hitRow, rowsOf } from './rows.js';

interface Way {
  through: 'treg' | 'parallel' | 'exa';
  endpoint: string;
  price: keyof Prices;
}

const routed = (endpoint: string, price: Way['price']): Way => ({ through: 'treg', endpoint, price });
const onExa = (endpoint: string): Way => ({ through: 'exa', endpoint, price: 'category_search' });
const onParallel: Way = { through: 'parallel', endpoint: 'parallel.web.search', price: 'filtered_search' };

/** A routed search takes no domain or date, so a search with either names its provider. */
const WAYS: Partial<Record<string, { plain?: Way; filtered: Way }>> = {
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

function wayOf({ category, include_domains, exclude_domains, time_range }: SearchArgs): Way {
  const { plain, filtered } = WAYS[category ?? 'general'] ?? { filtered: onExa('exa.web.search') };
  return (include_domains ?? exclude_domains ?? time_range) ? filtered : (plain ?? filtered);
}

function searchPrice({ through, price }: Way, results: number, prices: Prices): NanoUsd {
  return prices[price] + (through === 'treg' ? 0n : prices.further_result * pastTen(results));
}

function sizeOf(args: SearchArgs, prices: Prices): Sized {
  const perResult = args.include_content ? prices.page : 0n;
  return {
    wanted: args.max_results,
    unit: 'results',
    priceOf: (results) => searchPrice(wayOf(args), results, prices) + perResult * BigInt(results),
  };
}

async function find(
  relay: Relay,
  args: SearchArgs,
  count: number,
  { prices, note }: AttemptContext<Prices>,
): Promise<Hit[]> {
  const way = wayOf(args);
  const call = { endpoint: way.endpoint, listNanoUsd: searchPrice(way, count, prices) };
  if (way.through === 'treg')
    return (
      (await relay.routed({ ...call, json: { q: args.query, limit: count } }, hitsOutput))?.results ?? []
    );
  if (way.through === 'parallel')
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
  run: (args, context) =>
    Relay.serve(context, async (relay) => {
      const count = sizeWithinCap(sizeOf(args, context.prices), context);
      const hits = keptHits(await find(relay, args, count, context), args, count);
      if (!args.include_content || hits.length === 0) return { results: hits };

      const shareNanoUsd = relay.leftNanoUsd / BigInt(hits.length);
      const pages = hits.map(async ({ url }) => {
        const page = await readPage(relay, url, context.prices, shareNanoUsd).catch(orNothing);
        return { url, content: page?.content };
      });
      return { results: withContent(hits, await Promise.all(pages), context.note) };
    }),
});

export const answer = defineAdapter(webAnswer, {
  quote: (_args, prices) => ({ priceNanoUsd: prices.answer }),
  run: ({ query }, context) =>
    Relay.serve(context, async (relay) => {
      const call = { endpoint: 'exa.web.answer', json: { query }, listNanoUsd: context.prices.answer };
      const reply = await relay.direct(call, exa.answerReply);
      if (!reply.answer.trim()) throw emptyAnswer();
      return { answer: reply.answer, citations: reply.citations ?? [] };
    }),
});

const likenessSearch = onExa('exa.web.search');

function similarSize(wanted: number, prices: Prices): Sized {
  return {
    wanted,
    unit: 'results',
    priceOf: (results) => prices.page_opening + searchPrice(likenessSearch, results, prices),
  };
}

/** treg has retired its call for similar pages, so the page's opening text serves as a query. */
export const similarPages = defineAdapter(findSimilar, {
  supports: ({ url }) => url.length <= exa.MAX_URL_CHARS,
  quote: ({ max_results }, prices) => quoteSized(similarSize(max_results, prices)),
  run: (args, context) =>
    Relay.serve(context, async (relay) => {
      const { prices, note } = context;
      const count = sizeWithinCap(similarSize(args.max_results, prices), context);
      const read = {
        endpoint: 'exa.web.contents.get',
        json: exa.openingBody(args.url),
        listNanoUsd: prices.page_opening,
      };
      const query = exa.toLikenessQuery(await relay.direct(read, exa.contentsReply));
      const { options, forSearch } = likenessOf(args, count);
      const reply = await relay.direct(
        {
          endpoint: likenessSearch.endpoint,
          json: { query, ...options, ...forSearch },
          listNanoUsd: searchPrice(likenessSearch, count, prices),
        },
        exa.searchReply,
      );
      return { results: exa.toHits(reply, note).filter(({ url }) => url !== args.url) };
    }),
});
