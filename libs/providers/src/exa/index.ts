import { companySearch, peopleSearch, webAnswer, webScrape, webSearch } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import type { AttemptContext } from '../core/adapter.js';
import type { Provider } from '../core/provider.js';
import { emptyAnswer } from '../shared/web-answers.js';
import { describeCompanies, describePeople, noteMainContentOnly, timeoutMs } from '../shared/web-requests.js';
import {
  quoteSized,
  searchSize,
  type SizedRequest,
  sizeWithinCap,
  type Wanted,
} from '../shared/within-cap.js';
import { toCompany, toPerson } from './entities.js';
import { defineAdapter, prices, type Prices, searchPrice } from './prices.js';
import { research } from './research.js';
import { similarCompanies, similarPages } from './similar.js';
import {
  answerReply,
  api,
  contentsReply,
  MAX_URL_CHARS,
  reportedCost,
  searchBody,
  searchReply,
  type SearchReply,
  toHits,
  unreadPage,
} from './wire.js';

/** Exa may or may not bill the text of each result, so the price allows for it. */
function sizeOf(wanted: Wanted, prices: Prices): SizedRequest {
  return searchSize(wanted, prices.page, (results) => searchPrice(results, prices));
}

async function sendSearch(
  wanted: Wanted,
  bodyFor: (numResults: number) => object,
  context: AttemptContext<Prices>,
): Promise<{ reply: SearchReply; costNanoUsd: NanoUsd }> {
  const size = sizeOf(wanted, context.prices);
  const reply = await context.http.post('/search', {
    json: bodyFor(sizeWithinCap(size, context)),
    reply: searchReply,
  });
  return { reply, costNanoUsd: reportedCost(reply) ?? size.priceOf(reply.results.length) };
}

const search = defineAdapter(webSearch, {
  features: ['news', 'company', 'people', 'research_paper', 'github', 'financial_report', 'page content'],
  supports: ({ category }) => category !== 'pdf',
  quote: (args, prices) => quoteSized(sizeOf(args, prices)),
  async run(args, context) {
    const { reply, costNanoUsd } = await sendSearch(
      args,
      (count) => searchBody(args, count, context.note),
      context,
    );
    return { raw: { results: toHits(reply, context.note) }, costNanoUsd };
  },
});

const companies = defineAdapter(companySearch, {
  quote: (args, prices) => quoteSized(sizeOf(args, prices)),
  async run(args, context) {
    const body = { query: describeCompanies(args), type: 'auto', category: 'company' };
    const { reply, costNanoUsd } = await sendSearch(args, (numResults) => ({ ...body, numResults }), context);
    return { raw: { companies: reply.results.map(toCompany) }, costNanoUsd };
  },
});

const people = defineAdapter(peopleSearch, {
  quote: (args, prices) => quoteSized(sizeOf(args, prices)),
  async run(args, context) {
    const body = { query: describePeople(args), type: 'auto', category: 'people' };
    const { reply, costNanoUsd } = await sendSearch(args, (numResults) => ({ ...body, numResults }), context);
    return { raw: { people: reply.results.map(toPerson) }, costNanoUsd };
  },
});

const scrape = defineAdapter(webScrape, {
  supports: ({ url }) => url.length <= MAX_URL_CHARS,
  quote: (_args, { page }) => ({ priceNanoUsd: page }),
  async run(args, { http, prices, deadline, note }) {
    const reply = await http.post('/contents', {
      json: { urls: [args.url], text: true, livecrawlTimeout: timeoutMs(deadline, 1000, 30_000) },
      reply: contentsReply,
    });
    const [page] = reply.results;
    if (!page?.text) throw unreadPage(reply, reportedCost(reply));
    noteMainContentOnly(args, note);
    return {
      raw: { url: page.url, title: page.title, content: page.text },
      costNanoUsd: reportedCost(reply) ?? prices.page,
    };
  },
});

const answer = defineAdapter(webAnswer, {
  quote: (_args, prices) => ({ priceNanoUsd: prices.answer }),
  async run({ query }, { http, prices }) {
    const reply = await http.post('/answer', { json: { query }, reply: answerReply });
    const costNanoUsd = reportedCost(reply) ?? prices.answer;
    if (!reply.answer.trim()) throw emptyAnswer(costNanoUsd);
    return { raw: { answer: reply.answer, citations: reply.citations ?? [] }, costNanoUsd };
  },
});

export const exa: Provider = {
  id: 'exa',
  description: 'Search by meaning, over pages, companies and people',
  ...api,
  prices,
  adapters: [search, scrape, answer, similarPages, companies, similarCompanies, people, research],
};
