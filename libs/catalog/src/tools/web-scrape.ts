import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { webUrl } from '../arguments/addresses.js';
import { count, MAX_PAGE_CHARS, optional } from '../arguments/fields.js';
import { waitFor } from '../arguments/wait-for.js';
import { defineTool } from '../define-tool.js';
import {
  knownNumber,
  knownText,
  lineOrNull,
  type Loose,
  type Maybe,
  numberOrNull,
  webUrlOrNull,
} from '../results/fields.js';
import { characterBoundary, clean } from '../text/cut.js';
import { toPlainText } from '../text/plain-text.js';

const output = z.object({
  url: z.string().describe('After redirects.'),
  title: knownText,
  description: knownText,
  language: knownText.describe('ISO 639-1.'),
  content: z.string(),
  format: z.enum(['markdown', 'text']),
  truncated: z.boolean().describe('Whether the page goes on after this content.'),
  status_code: knownNumber,
});

/**
 * `content` is the whole page, since `normalize` applies `start_char` and `max_chars`. It is markdown unless `format`
 * says text, which is never stripped of markup. `truncated` is set if the provider itself left out the page's end.
 */
export type RawWebScrape = Loose<z.infer<typeof output>>;

export const webScrape = defineTool({
  name: 'web_scrape',
  title: 'Web Scrape',
  description:
    'Read one web page or PDF and get its content as markdown or plain text, with its title. Use it when you have a URL. A long page comes in parts: when truncated is true, call again with the start_char that notes gives. For many pages of one site use web_crawl; for typed fields use web_extract.',
  input: z.object({
    url: webUrl.describe('The page to read.'),
    format: z
      .enum(['markdown', 'text'])
      .default('markdown')
      .describe('markdown (default) keeps headings, links and tables; text is the words alone.'),
    only_main_content: z
      .boolean()
      .default(true)
      .describe('Leave out navigation, footers and sidebars (default true).'),
    max_chars: count(MAX_PAGE_CHARS, 50_000, 'The most characters of content to return'),
    start_char: z
      .int()
      .min(0)
      .default(0)
      .describe('Where in the content to start, to read on after a cut (default 0).'),
    render_js: z
      .boolean()
      .optional()
      .describe('Set to true for a page that needs JavaScript to show its content.'),
    wait_for: optional(waitFor).describe(
      'A CSS selector to wait for, or milliseconds to wait, before the page is read.',
    ),
  }),
  output,
  example: { url: 'https://example.com/' },
  providerOptions: ['render_js', 'wait_for'],
  useCases: ['research', 'writing', 'coding', 'sales', 'support', 'operations'],
  tags: ['web', 'scraping', 'markdown'],
  pages: {},
  cap: { base: usd('0.02'), min: usd('0.002') },
  normalize(raw: RawWebScrape, { url, format, start_char, max_chars }, note) {
    const written = raw.content ?? '';
    const page =
      format === 'text' && raw.format !== 'text' ? toPlainText(written, start_char + max_chars) : written;
    const start = characterBoundary(page, start_char);
    const end = characterBoundary(page, start + max_chars);

    if (end < page.length)
      note(`The content was cut at max_chars (${max_chars}). To read on, call again with start_char ${end}.`);
    else if (page.length === 0) note('The page has no readable text.');
    else if (start >= page.length)
      note(`start_char is past the end of the content, which has ${page.length} characters.`);

    return {
      url: webUrlOrNull(raw.url) ?? url,
      title: lineOrNull(raw.title),
      description: lineOrNull(raw.description),
      language: primaryLanguage(raw.language),
      content: clean(page.slice(start, end)),
      format,
      truncated: end < page.length || raw.truncated === true,
      status_code: numberOrNull(raw.status_code),
    };
  },
});

function primaryLanguage(tag: Maybe<string>): string | null {
  return /^[a-z]{2,3}(?![a-z])/i.exec(tag?.trim() ?? '')?.[0].toLowerCase() ?? null;
}
