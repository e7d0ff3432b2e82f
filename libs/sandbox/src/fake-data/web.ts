import type { Tuning } from '../server/simulator.js';
import { capitalized, daysAgo, findsNothing, pick, rounded, slugOf, times, topicOf } from './helpers.js';

const PAGE_CHARS = 2000;
const PASSAGE_CHARS = 240;
const SITE_PAGES = 5000;
const HOSTS = ['example.com', 'example.org', 'example.net', 'docs.example.com', 'news.example.org'];
const ANGLES = [
  'an overview',
  'a practical guide',
  'common questions',
  'what changed this year',
  'in depth',
] as const;
const SECTIONS = ['docs', 'blog', 'guides', 'products'] as const;

function fill(opening: string, filler: string, chars: number): string {
  return opening.padEnd(chars, filler).slice(0, chars).toWellFormed();
}

export function markdownOn(title: string, { pageText, pageChars = PAGE_CHARS }: Tuning): string {
  const section =
    `## Background\n\nThis page was invented by the Toolbooth sandbox. It covers **${title}** from the basics ` +
    'to the details, with [further reading](https://example.com/reading).\n\n- How it works\n- What it costs\n\n';
  return pageText ?? fill(`# ${title}\n\n`, section, pageChars);
}

export function passageOn(topic: string, { pageText, pageChars = PASSAGE_CHARS }: Tuning): string {
  const filler = 'This invented passage explains how it works, what it costs and where to begin. ';
  return pageText ?? fill(`What to know about ${topic}. `, filler, pageChars);
}

export interface Page {
  url: string;
  /** What the site answered. */
  status: 200 | 403 | 404;
  title: string;
  markdown: string;
}

export function pageAt(url: string, tuning: Tuning): Page {
  const { hostname, pathname } = new URL(url);
  const movedTo = /^\/moved-to\/([a-z.]+)$/.exec(pathname)?.[1];
  if (movedTo) return pageAt(`https://${movedTo}/`, tuning);
  if (pathname.includes('/missing'))
    return { url, status: 404, title: 'Not Found', markdown: '# 404 Not Found' };
  if (pathname.includes('/blocked'))
    return { url, status: 403, title: 'Forbidden', markdown: '# Access denied' };
  const name = pathname.split('/').findLast(Boolean)?.replaceAll('-', ' ') ?? 'home';
  const title = `${capitalized(topicOf(name))} | ${hostname}`;
  return {
    url,
    status: 200,
    title,
    get markdown() {
      return markdownOn(title, tuning);
    },
  };
}

/** The pages that can be read, and those that cannot. */
export function readPages(urls: string[], tuning: Tuning): { read: Page[]; unread: Page[] } {
  const pages = urls.map((url) => pageAt(url, tuning));
  return {
    read: pages.filter(({ status }) => status === 200),
    unread: pages.filter(({ status }) => status !== 200),
  };
}

interface PathFilters {
  include?: RegExp[];
  exclude?: RegExp[];
}

export function passes(url: string, { include = [], exclude = [] }: PathFilters): boolean {
  const { pathname } = new URL(url);
  const matches = (pattern: RegExp): boolean => pattern.test(pathname);
  return (include.length === 0 || include.some(matches)) && !exclude.some(matches);
}

/** Every site has its start page and 5,000 more below it, under `docs`, `blog`, `guides` and `products`. */
export function siteUrls(startUrl: string, limit: number, filters: PathFilters = {}): string[] {
  if (findsNothing(startUrl) || pageAt(startUrl, {}).status !== 200) return [];
  const { origin, pathname, href } = new URL(startUrl);
  const folder = origin + pathname.replace(/\/$/, '');
  const urls: string[] = [];
  for (let page = 0; page <= SITE_PAGES && urls.length < limit; page++) {
    const url = page === 0 ? href : `${folder}/${pick(SECTIONS, page - 1)}/page-${page}`;
    if (passes(url, filters)) urls.push(url);
  }
  return urls;
}

export interface Hit {
  url: string;
  host: string;
  title: string;
  snippet: string;
  publishedAt: Date;
  score: number;
  /** From 1. */
  position: number;
}

interface SearchOptions {
  count: number;
  offset?: number;
  include?: string[];
  exclude?: string[];
  /** With a date filter, every hit is from today. */
  recent?: unknown;
}

function hostsFor({ include = [], exclude = [] }: SearchOptions): string[] {
  const wanted = include.map((domain) => domain.replace(/^\*?\./, 'example.'));
  const isExcluded = (host: string): boolean => exclude.some((domain) => `.${host}`.endsWith(`.${domain}`));
  return (wanted.length > 0 ? wanted : HOSTS).filter((host) => !findsNothing(host) && !isExcluded(host));
}

export function searchHits(query: string, options: SearchOptions, tuning: Tuning): Hit[] {
  const [firstHost, ...otherHosts] = hostsFor(options);
  if (firstHost === undefined || findsNothing(query)) return [];
  const topic = topicOf(query);
  const slug = slugOf(query);
  const snippet = passageOn(topic, tuning);
  return times(options.count, (index) => {
    const rank = index + (options.offset ?? 0);
    const host = pick([firstHost, ...otherHosts], rank);
    return {
      url: `https://${host}/articles/${slug}-${rank + 1}`,
      host,
      title: `${capitalized(topic)}: ${pick(ANGLES, rank)}`,
      snippet,
      publishedAt: daysAgo(options.recent ? 0 : rank + 1),
      score: rounded(0.95 * 0.96 ** rank),
      position: rank + 1,
    };
  });
}

/** For engines that take their filters as `site:` and `-site:` words in the query. */
export function engineHits(query: string, options: SearchOptions, tuning: Tuning): Hit[] {
  const operator = /(-?)site:([\w.-]+)/g;
  const sites = (sign: string): string[] =>
    [...query.matchAll(operator)].flatMap(([, found, site = '']) => (found === sign ? [site] : []));
  return searchHits(
    query.replace(operator, ''),
    { ...options, include: sites(''), exclude: sites('-') },
    tuning,
  );
}

export interface Answer {
  text: string;
  sources: Hit[];
}

export function answerTo(question: string, tuning: Tuning): Answer {
  const sources = searchHits(question, { count: 3 }, tuning);
  return { text: sources[0]?.snippet ?? '', sources };
}

export function reportOn(
  question: string,
  tuning: Tuning,
  domains: Pick<SearchOptions, 'include' | 'exclude'> = {},
): Answer {
  const sources = searchHits(question, { count: 5, ...domains }, tuning);
  return { text: markdownOn(`Report: ${topicOf(question)}`, tuning), sources };
}
