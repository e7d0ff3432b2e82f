import type { ToolDefinition } from './define-tool.js';
import * as tools from './tools/index.js';

/** In the order that lists show them. */
export const builtInTools: ToolDefinition[] = [
  tools.webSearch,
  tools.webScrape,
  tools.webMap,
  tools.webExtract,
  tools.webAnswer,
  tools.findSimilar,
  tools.companySearch,
  tools.companyEnrich,
  tools.companyNews,
  tools.companyJobs,
  tools.companySimilar,
  tools.peopleSearch,
  tools.peopleEnrich,
  tools.translate,
  tools.financialData,
  tools.transcript,
  tools.trendTracking,
  tools.webCrawl,
  tools.webResearch,
  tools.browserTask,
  tools.generateImage,
];
