import { z } from 'zod';
import { MAX_NAME_CHARS, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { knownText, type Loose, numberOrNull, type RawDate, take, takeLinked } from '../results/fields.js';
import { oneLine } from '../text/cut.js';
import { isoDate } from '../text/iso-date.js';

const MAX_POINTS = 2000;
const MAX_ARTICLES = 100;

type RawTrendTracking = Loose<{
  timeline: Loose<{ date: RawDate; value: number }>[];
  articles: Loose<{ title: string; url: string; publishedAt: RawDate }>[];
}>;

export const trendTracking = defineTool({
  name: 'trend_tracking',
  title: 'Trend Tracking',
  description:
    'See whether attention to a keyword is rising or falling. Depending on the provider it returns search interest over time (timeline, 0 to 100) or recent news (articles); the other list is empty.',
  input: z.object({
    keyword: text(MAX_NAME_CHARS).describe('The keyword or phrase to track.'),
    dateRange: z
      .enum(['7-d', '1-m', '3-m', '1-y', '5-y'])
      .default('7-d')
      .describe('How far back the timeline goes: 7 days (default), 1 or 3 months, 1 or 5 years.'),
  }),
  output: z.object({
    timeline: z.array(
      z.object({
        date: z.string().describe('ISO 8601.'),
        value: z.number().describe('Interest, from 0 to 100.'),
      }),
    ),
    articles: z.array(
      z.object({ title: z.string(), url: z.string(), publishedAt: knownText.describe('ISO 8601.') }),
    ),
  }),
  example: { keyword: 'AI agents', dateRange: '1-y' },
  useCases: ['trading', 'marketing', 'research', 'sales'],
  tags: ['trends', 'news'],
  pages: { list: 'articles' },
  normalize: (raw: RawTrendTracking) => ({
    timeline: take(raw.timeline ?? [], MAX_POINTS, (point) => {
      const date = isoDate(point.date);
      const value = numberOrNull(point.value);
      return date && value !== null ? { date, value } : null;
    }),
    articles: takeLinked(raw.articles ?? [], MAX_ARTICLES, (row, url) => ({
      title: oneLine(row.title),
      url,
      publishedAt: isoDate(row.publishedAt) ?? null,
    })),
  }),
});
