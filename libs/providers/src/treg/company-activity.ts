import { type ArgsOf, companyJobs, companyNews, type RawOf } from '@toolbooth/catalog';
import { z } from 'zod';
import type { AttemptContext } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { rowsOf } from '../shared/reply-fields.js';
import { ignoreKind } from '../shared/web-answers.js';
import { quoteSized, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import { defineAdapter, type Prices } from './prices.js';
import { type Relay, relayed } from './relay.js';
import { articleRow, postingRow } from './rows.js';

type JobsArgs = ArgsOf<typeof companyJobs>;

const articlesOutput = z.object({ articles: rowsOf(articleRow) });
const routedPostings = z.object({ jobs: rowsOf(postingRow) });
const theirstackPostings = z.object({ data: rowsOf(postingRow) });

function newsSize(wanted: number, { news_search, news_article }: Prices): SizedRequest {
  return { wanted, unit: 'results', priceOf: (articles) => news_search + news_article * BigInt(articles) };
}

export const news = defineAdapter(companyNews, {
  quote: ({ max_results }, prices) => quoteSized(newsSize(max_results, prices)),
  run: relayed(async (relay, { domain, max_results }, context) => {
    const size = newsSize(max_results, context.prices);
    const limit = sizeWithinCap(size, context);
    // Its rows have neither a title nor a URL.
    const headers = { 'x-treg-route-exclude': 'predictleads' };
    const call = {
      endpoint: 'treg.companies.news',
      json: { domain, limit },
      listNanoUsd: size.priceOf(limit),
      headers,
    };
    return (await relay.routed(call, articlesOutput)) ?? { articles: [] };
  }),
});

/** The routed call searches closed postings too, so it serves only when TheirStack refuses. */
async function findPostings(
  relay: Relay,
  { domain, name }: JobsArgs,
  limit: number,
  prices: Prices,
): Promise<RawOf<typeof companyJobs>> {
  const listNanoUsd = prices.job_posting * BigInt(limit);
  const company = domain ? { company_domain_or: [domain] } : { company_name_or: [name] };
  const json = { ...company, is_closed: false, limit };
  const open = await relay
    .direct({ endpoint: 'theirstack.companies.jobs', json, listNanoUsd }, theirstackPostings)
    .catch(ignoreKind('request_refused'));
  if (open) return { jobs: open.data };
  const call = {
    endpoint: 'treg.companies.jobs.search',
    json: { ...(domain ? { domain } : { name }), limit },
    listNanoUsd,
  };
  return { jobs: (await relay.routed(call, routedPostings))?.jobs.filter(({ isOpen }) => isOpen) ?? [] };
}

/** treg publishes no price for a posting. Its refusal of the whole list gives one. */
function fewerPostings(error: unknown, wanted: number, context: AttemptContext): number {
  if (!(error instanceof ProviderFailure) || error.details.neededNanoUsd === undefined) throw error;
  const each = (error.details.neededNanoUsd + BigInt(wanted - 1)) / BigInt(wanted);
  error.details.neededNanoUsd = each;
  if (each > context.capNanoUsd) throw error;
  return sizeWithinCap({ wanted, unit: 'results', priceOf: (postings) => each * BigInt(postings) }, context);
}

export const postings = defineAdapter(companyJobs, {
  quote: ({ max_results }, { job_posting }) => ({
    priceNanoUsd: job_posting * BigInt(max_results),
    minNanoUsd: 0n,
  }),
  run: relayed((relay, args, context) =>
    findPostings(relay, args, args.max_results, context.prices).catch((error: unknown) =>
      findPostings(relay, args, fewerPostings(error, args.max_results, context), context.prices),
    ),
  ),
});
