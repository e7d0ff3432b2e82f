import type { Provider } from '../core/provider.js';
import { directCrawl } from './crawl.js';
import { directMap } from './map.js';
import { prices } from './prices.js';
import { directScrape } from './scrape.js';

export const direct: Provider = {
  id: 'direct',
  description: 'Built in: fetches pages and PDFs itself, with no key. It runs no JavaScript.',
  fetchesItself: true,
  prices,
  adapters: [directScrape, directMap, directCrawl],
};
