import type { ArgsOf, webSearch } from '@toolbooth/catalog';

type Search = ArgsOf<typeof webSearch>;
type Note = (text: string) => void;

/** GitHub is one site, so an engine with no categories can still honour that one. */
export function needsNoCategory({ category }: Search): boolean {
  return category === undefined || category === 'github';
}

/**
 * The domain filters as `site:` operators. They go before the caller's words, where an open quote or a
 * trailing `OR` cannot swallow them.
 */
export function siteOperators({ category, include_domains = [], exclude_domains = [] }: Search): string[] {
  const wanted = category === 'github' && include_domains.length === 0 ? ['github.com'] : include_domains;
  const anyOf = wanted.map((domain) => `site:${domain}`).join(' OR ');
  return [...(anyOf ? [anyOf] : []), ...exclude_domains.map((domain) => `-site:${domain}`)];
}

export function noteMissingContent({ include_content }: Search, note: Note): void {
  if (include_content) note('This provider returns no page content. Read a result with web_scrape.');
}
