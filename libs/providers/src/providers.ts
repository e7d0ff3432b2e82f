import { brave } from './brave/index.js';
import { coinmarketcap } from './coinmarketcap/index.js';
import type { Provider } from './core/provider.js';
import { direct } from './direct/index.js';
import { exa } from './exa/index.js';
import { falAi } from './fal-ai/index.js';
import { finnhub } from './finnhub/index.js';
import { firecrawl } from './firecrawl/index.js';
import { googleImagen } from './google-imagen/index.js';
import { googleTranslate } from './google-translate/index.js';
import { jina } from './jina/index.js';
import { nansen } from './nansen/index.js';
import { newsapi } from './newsapi/index.js';
import { parallel } from './parallel/index.js';
import { searxng } from './searxng/index.js';
import { serpapi } from './serpapi/index.js';
import { serper } from './serper/index.js';
import { tavily } from './tavily/index.js';
import { tinyfish } from './tinyfish/index.js';
import { treg } from './treg/index.js';
import { youtubeTranscript } from './youtube-transcript/index.js';

/** Every provider, in default order. */
export const providers: Provider[] = [
  // Web providers
  tavily,
  exa,
  tinyfish,
  parallel,
  firecrawl,

  // Providers of one tool each
  serper,
  brave,
  searxng,
  jina,
  googleTranslate,
  finnhub,
  coinmarketcap,
  nansen,
  youtubeTranscript,
  serpapi,
  newsapi,
  falAi,
  googleImagen,

  // The relay to many others
  treg,

  // Built in
  direct,
];

export const providerIds = providers.map(({ id }) => id);

/** The tools whose best providers differ from that order. Any provider not named here follows. */
export const leadingProviders: Partial<Record<string, string[]>> = {
  web_scrape: ['firecrawl', 'tinyfish', 'parallel', 'tavily', 'exa'],
  web_map: ['firecrawl'],
  web_crawl: ['firecrawl'],
  web_answer: ['exa'],
};
