import { type ArgsOf, webAnswer, webCrawl, webMap, webScrape, webSearch } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import type { z } from 'zod';
import type { AttemptContext } from '../core/adapter.js';
import type { Provider } from '../core/provider.js';
import { emptyAnswer, noteEmptyCrawl, pageFailure } from '../shared/web-answers.js';
import {
  type CrawlArgs,
  noteMainContentOnly,
  searchesOnly,
  shortenQuery,
  timeoutMs,
  toDomainFields,
  wantedDomains,
} from '../shared/web-requests.js';
import { quoteSized, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import { defineAdapter, defineJobAdapter, pagesPrice, prices, type Prices } from './prices.js';
import {
  crawlBody,
  crawlReply,
  extractReply,
  mapReply,
  MAX_EXCLUDED_DOMAINS,
  MAX_QUERY_CHARS,
  pagesWanted,
  searchReply,
  toPages,
  walkBody,
  api,
} from './wire.js';

const PAGE_NOT_FOUND = /\b404\b.{0,20}not found/i;

async function sendSearch(
  query: string,
  options: object,
  { http, prices, note }: AttemptContext<Prices>,
): Promise<z.infer<typeof searchReply> & { costNanoUsd: NanoUsd }> {
  const reply = await http.post('/search', {
    // The basic depth fixes the price.
    json: {
      query: shortenQuery(query, MAX_QUERY_CHARS, note),
      search_depth: 'basic',
      include_usage: true,
      ...options,
    },
    reply: searchReply,
  });
  return { ...reply, costNanoUsd: prices.credit * BigInt(reply.usage?.credits ?? 1) };
}

const search = defineAdapter(webSearch, {
  features: ['news', 'github', 'page content'],
  supports: searchesOnly('news', 'github'),
  quote: (_args, { credit }) => ({ priceNanoUsd: credit }),
  async run(args, context) {
    const domains = wantedDomains(args);
    const options = {
      max_results: args.max_results,
      topic: args.category === 'news' ? 'news' : 'general',
      include_domains: domains,
      include_domains_mode: domains && 'restrict',
      exclude_domains: args.exclude_domains?.slice(0, MAX_EXCLUDED_DOMAINS),
      time_range: args.time_range,
      include_raw_content: args.include_content ? 'markdown' : undefined,
      include_published_date: true,
      chunks_per_source: 1,
    };
    const { results, costNanoUsd } = await sendSearch(args.query, options, context);
    const hits = results.map(({ url, title, content, raw_content, score, published_date }) => ({
      url,
      title,
      snippet: content,
      content: raw_content,
      score,
      published_at: published_date,
    }));
    return { raw: { results: hits }, costNanoUsd };
  },
});

const answer = defineAdapter(webAnswer, {
  maxFilterDomains: MAX_EXCLUDED_DOMAINS,
  quote: (_args, { credit }) => ({ priceNanoUsd: credit }),
  async run({ query }, context) {
    const domains = context.domainFilter && toDomainFields(context.domainFilter);
    const { answer, results, costNanoUsd } = await sendSearch(
      query,
      {
        include_answer: 'basic',
        max_results: 5,
        ...domains,
        include_domains_mode: domains?.include_domains && 'restrict',
      },
      context,
    );
    if (!answer?.trim()) throw emptyAnswer(costNanoUsd);
    return { raw: { answer, citations: results }, costNanoUsd };
  },
});

const scrape = defineAdapter(webScrape, {
  quote: (_args, prices) => ({ priceNanoUsd: pagesPrice('read', 1, prices) }),
  async run(args, { http, prices, deadline, note }) {
    const { url, format } = args;
    const { results, failed_results } = await http.post('/extract', {
      json: {
        urls: [url],
        format,
        extract_depth: 'basic',
        timeout: Math.floor(timeoutMs(deadline, 1000, 30_000) / 1000),
      },
      reply: extractReply,
    });
    const [page] = results;
    const costNanoUsd = pagesPrice('read', page ? 1 : 0, prices);
    if (!page?.raw_content)
      throw pageFailure(PAGE_NOT_FOUND.test(failed_results?.[0]?.error ?? '') ? 404 : null, costNanoUsd);
    noteMainContentOnly(args, note);
    return { raw: { url: page.url, title: page.title, content: page.raw_content, format }, costNanoUsd };
  },
});

function mapSize({ max_results }: ArgsOf<typeof webMap>, prices: Prices): SizedRequest {
  return { wanted: max_results, unit: 'links', priceOf: (links) => pagesPrice('mapped', links, prices) };
}

const map = defineAdapter(webMap, {
  quote: (args, prices) => quoteSized(mapSize(args, prices)),
  async run(args, context) {
    const { http, prices, deadline, note } = context;
    const limit = sizeWithinCap(mapSize(args, prices), context);
    const { results } = await http.post('/map', {
      json: walkBody(args.url, limit, deadline),
      reply: mapReply,
    });
    // Tavily's `instructions` would drop the other links, and double the price.
    if (args.search) note('This provider does not order links by search.');
    return {
      raw: { links: results.map((url) => ({ url })) },
      costNanoUsd: pagesPrice('mapped', results.length, prices),
    };
  },
});

function crawlSize(args: CrawlArgs, prices: Prices): SizedRequest {
  return {
    wanted: pagesWanted(args),
    unit: 'pages',
    priceOf: (pages) => pagesPrice('crawled', pages, prices),
  };
}

const crawl = defineJobAdapter(webCrawl, {
  quote: (args, prices) => quoteSized(crawlSize(args, prices)),
  async start(args, context) {
    const { http, prices, deadline, note } = context;
    const limit = sizeWithinCap(crawlSize(args, prices), context);
    const reply = await http.post('/crawl', {
      json: crawlBody(args, limit, deadline, note),
      reply: crawlReply,
    });
    const pages = toPages(reply);
    noteEmptyCrawl(pages, note);
    return {
      status: 'completed',
      raw: { pages },
      costNanoUsd: pagesPrice('crawled', reply.results.length, prices),
    };
  },
});

export const tavily: Provider = {
  id: 'tavily',
  description: 'Search, page reads and crawls made for agents',
  ...api,
  prices,
  adapters: [search, scrape, map, answer, crawl],
};
