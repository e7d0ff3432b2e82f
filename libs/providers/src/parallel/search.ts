import { webSearch } from '@toolbooth/catalog';
import type { AttemptContext, AdapterResult } from '../core/adapter.js';
import { type Hit, keptHits, withContent } from '../shared/result-pages.js';
import { ignoreFailure } from '../shared/web-answers.js';
import { type SearchArgs, searchesOnly } from '../shared/web-requests.js';
import { pastTen, quoteSized, searchSize, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import { findEntities } from './entities.js';
import { readPages } from './pages.js';
import { defineAdapter, type Prices } from './prices.js';
import { MAX_DOMAINS, searchBody, searchReply, toHits, used } from './wire.js';

const ENTITY_TYPES: Partial<Record<string, 'companies' | 'people'>> = {
  company: 'companies',
  people: 'people',
};

const hasCategory = searchesOnly('company', 'people', 'github');

function sizeOf(args: SearchArgs, prices: Prices): SizedRequest {
  return searchSize(args, prices.page, (results) =>
    ENTITY_TYPES[args.category ?? '']
      ? prices.entity_search
      : prices.search + prices.further_result * pastTen(results),
  );
}

async function find(
  args: SearchArgs,
  count: number,
  { http, prices, note }: AttemptContext<Prices>,
): Promise<AdapterResult<Hit[]>> {
  const entityType = ENTITY_TYPES[args.category ?? ''];
  if (entityType) {
    if (args.time_range) note(`time_range does not apply to ${entityType} on this provider.`);
    if (args.include_domains ?? args.exclude_domains)
      note('The domain filters were applied after the search, so there may be fewer results.');
    const entities = await findEntities(entityType, args.query, count, http);
    const hits = entities.map(({ url, name, description }) => ({ url, title: name, snippet: description }));
    return { raw: hits, costNanoUsd: prices.entity_search };
  }
  const reply = await http.post('/v1/search', { json: searchBody(args, count), reply: searchReply });
  // Results past the tenth are reported under either name.
  const further =
    used(reply, 'sku_search_additional_results', 'sku_extract_excerpts') ?? pastTen(reply.results.length);
  return {
    raw: toHits(reply),
    costNanoUsd: prices.search * (used(reply, 'sku_search') ?? 1n) + prices.further_result * further,
  };
}

export const search = defineAdapter(webSearch, {
  features: ['company', 'people', 'github', 'page content'],
  supports: (args) => hasCategory(args) && (args.include_domains?.length ?? 0) <= MAX_DOMAINS,
  quote: (args, prices) => quoteSized(sizeOf(args, prices)),
  async run(args, context) {
    const count = sizeWithinCap(sizeOf(args, context.prices), context);
    const found = await find(args, count, context);
    const hits = keptHits(found.raw, args, count);
    if (!args.include_content || hits.length === 0) return { ...found, raw: { results: hits } };

    const urls = hits.map(({ url }) => url);
    // One character more shows whether the page goes on.
    const read = await readPages(urls, { max_chars_per_result: args.max_content_chars + 1 }, context).catch(
      ignoreFailure,
    );
    return {
      raw: { results: withContent(hits, read?.pages ?? [], context.note) },
      costNanoUsd: found.costNanoUsd + (read?.costNanoUsd ?? 0n),
    };
  },
});
