import { webSearch } from '@toolbooth/catalog';
import { noteUnreadPages } from '../shared/web-answers.js';
import {
  type SearchArgs,
  searchesOnly,
  shortenQuery,
  timeoutMs,
  wantedDomains,
} from '../shared/web-requests.js';
import { quoteSized, searchSize, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import { creditsFor, pdfPagesFor } from './pages.js';
import { creditsIn, defineAdapter, priceOf, type Prices } from './prices.js';
import { loadedCleanly, newsSearchReply, webSearchReply } from './wire.js';

const MAX_QUERY_CHARS = 500;

/** Firecrawl has removed its `github` category, so ours is a domain filter. */
const SCOPES: Partial<Record<string, object>> = {
  news: { sources: [{ type: 'news' }] },
  research_paper: { categories: [{ type: 'research' }] },
  pdf: { categories: [{ type: 'pdf' }] },
};

function searchCredits(results: number): number {
  return 2 * Math.ceil(results / 10);
}

function sizeOf(args: SearchArgs, list: Prices): SizedRequest {
  // Any result may be a PDF, whose first page can take two credits.
  return searchSize(args, priceOf(2, list), (results) => priceOf(searchCredits(results), list));
}

export const search = defineAdapter(webSearch, {
  features: ['news', 'research_paper', 'github', 'pdf', 'page content'],
  supports: searchesOnly('news', 'research_paper', 'github', 'pdf'),
  quote: (args, list) => quoteSized(sizeOf(args, list)),
  async run(args, context) {
    const { http, prices, capNanoUsd, deadline, note } = context;
    const limit = sizeWithinCap(sizeOf(args, prices), context);
    const maxPages = pdfPagesFor(Math.floor((creditsIn(capNanoUsd, prices) - searchCredits(limit)) / limit));
    const isNews = args.category === 'news';
    const takesTimeRange = !isNews && args.category !== 'research_paper';
    const includeDomains = wantedDomains(args);
    const { data: hits, creditsUsed } = await http.post('/v2/search', {
      json: {
        query: shortenQuery(args.query, MAX_QUERY_CHARS, note),
        limit,
        ...SCOPES[args.category ?? ''],
        ...(includeDomains ? { includeDomains } : { excludeDomains: args.exclude_domains }),
        tbs: args.time_range && takesTimeRange ? `qdr:${args.time_range.charAt(0)}` : undefined,
        highlights: false,
        scrapeOptions: args.include_content
          ? { formats: ['markdown'], parsers: [{ type: 'pdf', maxPages }] }
          : undefined,
        timeout: timeoutMs(deadline, 1000, 60_000),
      },
      reply: isNews ? newsSearchReply : webSearchReply,
    });
    if (args.time_range && !takesTimeRange)
      note(`time_range does not apply to ${isNews ? 'news' : 'papers'} on this provider.`);

    const results = hits.map((hit) => ({
      url: hit.url,
      title: hit.title,
      snippet: hit.description ?? hit.snippet,
      content: loadedCleanly(hit) ? hit.markdown : null,
      published_at: hit.date,
    }));
    if (args.include_content) noteUnreadPages(results, note);
    if (hits.some(({ metadata }) => (metadata?.numPages ?? 0) >= maxPages))
      note(`PDFs were read up to page ${maxPages}, to keep within the call's cap.`);

    const forSearch = searchCredits(hits.length);
    const forPages = hits.reduce((sum, hit) => sum + (hit.markdown ? creditsFor(hit.url, hit) : 0), 0);
    // A figure that is no more than the search itself has left the page reads out.
    const reported = creditsUsed ?? forSearch;
    return {
      raw: { results },
      costNanoUsd: priceOf(reported > forSearch ? reported : reported + forPages, prices),
    };
  },
});
