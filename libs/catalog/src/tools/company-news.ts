import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { companyDomain } from '../arguments/addresses.js';
import { count } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { knownText, lineOrNull, type Loose, takeLinked } from '../results/fields.js';
import { oneLine } from '../text/cut.js';
import { isoDate } from '../text/iso-date.js';

const article = z.object({
  title: z.string(),
  url: z.string(),
  source: knownText,
  summary: knownText,
  published_at: knownText.describe('ISO 8601.'),
});

type RawArticle = Loose<z.infer<typeof article>>;

export const companyNews = defineTool({
  name: 'company_news',
  title: 'Company News',
  description:
    'Get recent news about one company, by its domain: funding, launches, partnerships and hires. For news on a topic use web_search with category "news".',
  input: z.object({
    domain: companyDomain.describe('The domain of its website, e.g. "example.com".'),
    max_results: count(25, 5, 'How many articles to return'),
  }),
  output: z.object({ articles: z.array(article) }),
  example: { domain: 'example.com', max_results: 3 },
  useCases: ['sales', 'marketing', 'research'],
  tags: ['companies', 'news'],
  pages: { list: 'articles' },
  cap: { base: usd('0.06'), min: usd('0.011') },
  isSensitive: () => true,
  normalize: (raw: { articles: RawArticle[] }, args) => ({
    articles: takeLinked(raw.articles, args.max_results, (row, url) => ({
      title: oneLine(row.title),
      url,
      source: lineOrNull(row.source),
      summary: lineOrNull(row.summary),
      published_at: isoDate(row.published_at) ?? null,
    })),
  }),
});
