import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { webUrl } from '../arguments/addresses.js';
import { count } from '../arguments/fields.js';
import { pathPatterns } from '../arguments/path-patterns.js';
import { defineTool } from '../define-tool.js';
import { knownText, lineOrNull, type Loose, takeLinked } from '../results/fields.js';
import { cut } from '../text/cut.js';

const page = z.object({
  url: z.string(),
  title: knownText,
  content: z.string().describe('Markdown.'),
  truncated: z.boolean(),
});

export type RawCrawledPage = Loose<z.infer<typeof page>>;

export const webCrawl = defineTool({
  name: 'web_crawl',
  title: 'Web Crawl',
  description:
    'Read many pages of one website as markdown, following links from a start URL. Runs as a job and is billed per page. For one page use web_scrape; to list URLs without reading them use web_map.',
  input: z.object({
    url: webUrl.describe('Where to start.'),
    max_pages: count(500, 10, 'The most pages to read'),
    max_depth: z
      .int()
      .min(0)
      .max(100)
      .optional()
      .describe('How many links away from the start to go. 0 reads the start page alone.'),
    include_paths: pathPatterns.describe(
      'Only read paths that start with one of these; * matches anything, e.g. ["/docs/*"].',
    ),
    exclude_paths: pathPatterns.describe(
      'Never read paths that start with one of these; * matches anything, e.g. ["/blog/*"].',
    ),
    max_chars_per_page: count(200_000, 20_000, 'The most characters of content per page'),
  }),
  output: z.object({ url: z.string(), pages: z.array(page) }),
  example: { url: 'https://example.com/', max_pages: 3 },
  useCases: ['research', 'coding', 'support', 'operations'],
  tags: ['web', 'scraping', 'crawling'],
  pages: { list: 'pages' },
  job: { estimatedSeconds: 30, maxSeconds: 1800 },
  cap: { base: usd('0.01'), perUnit: usd('0.006'), units: (args) => args.max_pages, min: usd('0.01') },
  normalize(raw: { pages: RawCrawledPage[] }, args, note) {
    const maxChars = args.max_chars_per_page;
    const pages = takeLinked(raw.pages, args.max_pages, ({ title, content, truncated }, url) => ({
      url,
      title: lineOrNull(title),
      content: cut(content ?? '', maxChars),
      truncated: truncated === true || (content ?? '').length > maxChars,
    }));
    const cutPages = pages.filter(({ truncated }) => truncated).length;
    if (cutPages > 0)
      note(
        `${cutPages} of the pages were cut (max_chars_per_page is ${maxChars}). Read a whole page with web_scrape.`,
      );
    return { url: args.url, pages };
  },
});
