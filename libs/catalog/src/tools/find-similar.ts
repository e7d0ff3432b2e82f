import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { domainFilters, webUrl } from '../arguments/addresses.js';
import { count } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { normalizeHits, searchHit, type RawSearchHit } from '../results/search-hit.js';

export const findSimilar = defineTool({
  name: 'find_similar',
  title: 'Find Similar',
  description:
    'Find web pages that are like the one at a URL: related articles, papers or alternatives. To search by words use web_search; for competitors of a company use company_similar.',
  input: z.object({
    url: webUrl.describe('The page that results should resemble.'),
    max_results: count(20, 5, 'How many results to return'),
    ...domainFilters,
  }),
  output: z.object({ url: z.string(), results: z.array(searchHit) }),
  example: { url: 'https://example.com/', max_results: 3 },
  useCases: ['research', 'writing', 'marketing'],
  tags: ['web', 'search'],
  pages: { list: 'results' },
  cap: { base: usd('0.03'), min: usd('0.008') },
  normalize: (raw: { results: RawSearchHit[] }, args, note) => ({
    url: args.url,
    results: normalizeHits(raw.results, args, note),
  }),
});
