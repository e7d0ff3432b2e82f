import type { Simulator } from '../server/simulator.js';
import { brave } from './brave.js';
import { coinmarketcap } from './coinmarketcap.js';
import { exa } from './exa.js';
import { falAi } from './fal-ai.js';
import { finnhub } from './finnhub.js';
import { firecrawl } from './firecrawl.js';
import { googleImagen } from './google-imagen.js';
import { googleTranslate } from './google-translate.js';
import { jina } from './jina.js';
import { nansen } from './nansen.js';
import { newsapi } from './newsapi.js';
import { parallel } from './parallel.js';
import { searxng } from './searxng.js';
import { serpapi } from './serpapi.js';
import { serper } from './serper.js';
import { tavily } from './tavily.js';
import { tinyfish } from './tinyfish.js';
import { treg } from './treg/index.js';
import { youtubeTranscript } from './youtube-transcript.js';

export const simulators: readonly Simulator[] = [
  tavily,
  exa,
  firecrawl,
  parallel,
  tinyfish,
  treg,
  jina,
  serper,
  brave,
  searxng,
  googleTranslate,
  finnhub,
  nansen,
  coinmarketcap,
  youtubeTranscript,
  serpapi,
  newsapi,
  falAi,
  googleImagen,
];
