import { type Note, type SearchArgs, searchesOnly } from './web-requests.js';

/** Engines ignore the end of a long query, and that is where the caller's words are. */
const MAX_DOMAINS = 6;

export const FILTERED_AFTERWARDS =
  'The domain filters did not fit in the query and were applied to its results, so there may be fewer.';

/** GitHub is one site, so an engine with no categories can still honour that one. */
export const needsNoCategory = searchesOnly('github');

/**
 * The domain filters as `site:` operators. They go before the caller's words, where an open quote or a
 * trailing `OR` cannot swallow them.
 */
export function siteOperators(
  { category, include_domains, exclude_domains = [] }: SearchArgs,
  note: Note,
): string[] {
  const wanted = include_domains ?? (category === 'github' ? ['github.com'] : []);
  if (Math.max(wanted.length, exclude_domains.length) > MAX_DOMAINS) note(FILTERED_AFTERWARDS);
  const anyOf = wanted.length > MAX_DOMAINS ? '' : wanted.map((domain) => `site:${domain}`).join(' OR ');
  const noneOf = exclude_domains.slice(0, MAX_DOMAINS).map((domain) => `-site:${domain}`);
  return anyOf ? [anyOf, ...noneOf] : noneOf;
}

export function noteMissingContent({ include_content }: SearchArgs, note: Note): void {
  if (include_content) note('This provider returns no page content. Read a result with web_scrape.');
}
