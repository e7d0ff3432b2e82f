import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { webUrl } from '../arguments/addresses.js';
import { count, MAX_QUERY_CHARS, optional, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { knownText, lineOrNull, type Loose, takeLinked } from '../results/fields.js';

const link = z.object({ url: z.string(), title: knownText });

export const webMap = defineTool({
  name: 'web_map',
  title: 'Web Map',
  description:
    'List the URLs of a website without reading its pages. Use it to find the right page, such as pricing or one part of the docs, and then read that with web_scrape. Much faster and cheaper than web_crawl.',
  input: z.object({
    url: webUrl.describe('The site, or the section of it, to list.'),
    search: optional(text(MAX_QUERY_CHARS)).describe('Put the URLs that best match these words first.'),
    max_results: count(5000, 100, 'How many URLs to return'),
  }),
  output: z.object({ url: z.string(), links: z.array(link) }),
  example: { url: 'https://example.com/', max_results: 10 },
  useCases: ['research', 'coding', 'marketing', 'operations'],
  tags: ['web', 'sitemap'],
  pages: { list: 'links' },
  cap: { base: usd('0.02'), min: usd('0.002') },
  normalize: (raw: { links: Loose<z.infer<typeof link>>[] }, args) => ({
    url: args.url,
    links: takeLinked(raw.links, args.max_results, ({ title }, url) => ({ url, title: lineOrNull(title) })),
  }),
});
