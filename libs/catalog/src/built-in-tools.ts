import type { ToolDefinition } from './define-tool.js';
import { browserTask } from './tools/browser-task.js';
import { companyEnrich } from './tools/company-enrich.js';
import { companyJobs } from './tools/company-jobs.js';
import { companyNews } from './tools/company-news.js';
import { companySearch } from './tools/company-search.js';
import { companySimilar } from './tools/company-similar.js';
import { financialData } from './tools/financial-data.js';
import { findSimilar } from './tools/find-similar.js';
import { generateImage } from './tools/generate-image.js';
import { peopleEnrich } from './tools/people-enrich.js';
import { peopleSearch } from './tools/people-search.js';
import { transcript } from './tools/transcript.js';
import { translate } from './tools/translate.js';
import { trendTracking } from './tools/trend-tracking.js';
import { webAnswer } from './tools/web-answer.js';
import { webCrawl } from './tools/web-crawl.js';
import { webExtract } from './tools/web-extract.js';
import { webMap } from './tools/web-map.js';
import { webResearch } from './tools/web-research.js';
import { webScrape } from './tools/web-scrape.js';
import { webSearch } from './tools/web-search.js';

/** In the order that lists show them. */
export const builtInTools: ToolDefinition[] = [
  webSearch,
  webScrape,
  webMap,
  webExtract,
  webAnswer,
  findSimilar,
  companySearch,
  companyEnrich,
  companyNews,
  companyJobs,
  companySimilar,
  peopleSearch,
  peopleEnrich,
  translate,
  financialData,
  transcript,
  trendTracking,
  webCrawl,
  webResearch,
  browserTask,
  generateImage,
];
