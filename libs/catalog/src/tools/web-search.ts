import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { domainFilters } from '../arguments/addresses.js';
import { count, MAX_PAGE_CHARS, MAX_QUERY_CHARS, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { normalizeHits, searchHit, type RawSearchHit } from '../results/search-hit.js';

const categories = [
  'news',
  'company',
  'people',
  'research_paper',
  'github',
  'pdf',
  'financial_report',
] as const;

export const webSearch = defineTool({
  name: 'web_search',
  title: 'Web Search',
  description:
    'Search the web and get ranked pages, each with a title, URL and short snippet. Use it for current events, facts you are unsure of, documentation, or finding sources. To read one result in full use web_scrape; for a direct answer with citations use web_answer.',
  input: z.object({
    query: text(MAX_QUERY_CHARS).describe('What to search for: a question or keywords.'),
    max_results: count(20, 5, 'How many results to return'),
    category: z
      .enum(categories)
      .optional()
      .describe('Search only one kind of page. Leave it out for a general search.'),
    ...domainFilters,
    time_range: z
      .enum(['day', 'week', 'month', 'year'])
      .optional()
      .describe('Only pages published within the last day, week, month or year.'),
    include_content: z
      .boolean()
      .default(false)
      .describe("Also return each page's text in content. Slower, and costs more on some providers."),
    max_content_chars: count(
      MAX_PAGE_CHARS,
      5000,
      'With include_content, the most characters of content per result',
    ),
  }),
  output: z.object({ query: z.string(), results: z.array(searchHit).describe('Best match first.') }),
  example: { query: 'PostgreSQL 18 release notes', max_results: 3 },
  useCases: ['research', 'writing', 'coding', 'marketing', 'sales', 'support'],
  tags: ['web', 'search'],
  pages: { list: 'results' },
  cap: {
    base: usd('0.05'),
    perUnit: usd('0.02'),
    units: (args) => (args.include_content ? args.max_results : 0),
    min: usd('0.005'),
  },
  isSensitive: ({ category }) => category === 'people' || category === 'company',
  normalize: (raw: { results: RawSearchHit[] }, args, note) => ({
    query: args.query,
    results: normalizeHits(raw.results, args, note),
  }),
});
