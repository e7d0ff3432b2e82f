import type { Provider } from './core/provider.js';

/** Every provider, in default order. */
export const providers: Provider[] = [
  // Web providers

  // Providers of one tool each

  // The relay to many others

  // Built in
];

/** The tools whose best providers differ from that order. Any provider not named here follows. */
export const leadingProviders: Partial<Record<string, string[]>> = {
  web_scrape: ['firecrawl', 'tinyfish', 'parallel', 'tavily', 'exa'],
  web_map: ['firecrawl'],
  web_crawl: ['firecrawl'],
  web_answer: ['exa'],
};
