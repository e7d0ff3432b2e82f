import { expect } from '@jest/globals';
import { answer } from '../test-support/replay.js';
import { checkScenarios, rows } from '../test-support/scenarios.js';
import { firecrawl } from './index.js';

const page = (path: string) => ({ tool: 'web_scrape', input: { url: `https://example.com${path}` } });
const document = (path: string) => ({
  markdown: 'Text',
  metadata: { sourceURL: `https://example.com${path}` },
});

checkScenarios(firecrawl, {
  'sends one domain list only, and pays by ten results': {
    input: {
      query: 'tides',
      max_results: 11,
      include_domains: ['example.org'],
      exclude_domains: ['example.net'],
    },
    sent: [{ body: expect.not.objectContaining({ excludeDomains: ['example.net'] }) }],
    result: { results: rows(11) },
    cost: '0.0152',
  },
  'reads news from their own list': {
    input: { query: 'tides', category: 'news', time_range: 'day' },
    result: { results: rows(5) },
    note: /time_range does not apply/,
  },
  'adds the page reads that a reported cost leaves out': {
    input: { query: 'tides', include_content: true },
    replies: [{ data: { web: [{ url: 'https://example.com/', markdown: 'Text' }] }, creditsUsed: 2 }],
    cost: '0.0114',
  },
  'reads a page for one credit': { ...page('/'), result: { status_code: 200 }, cost: '0.0038' },
  'finds a missing page, which is billed, behind HTTP 200': {
    ...page('/missing'),
    ends: 'target_missing',
    lost: '0.0038',
  },
  'finds a blocked page behind HTTP 200': { ...page('/blocked'), ends: 'target_unreadable' },
  'finds an unknown host behind HTTP 200': {
    tool: 'web_scrape',
    input: { url: 'https://site.invalid/' },
    ends: 'target_unreadable',
  },
  'blames the site for a 500 with a scrape code': {
    ...page('/'),
    replies: [answer(500, { success: false, code: 'SCRAPE_SSL_ERROR' })],
    ends: 'target_unreadable',
  },
  'reads no more of a PDF than the cap pays for': {
    ...page('/report.pdf'),
    cap: '0.02',
    replies: [{ data: { markdown: 'Text', metadata: { numPages: 4, title: ['One', 'Two'] } } }],
    sent: [{ body: { parsers: [{ maxPages: 4 }] } }],
    result: { truncated: true, title: 'One' },
    note: /up to page 4/,
  },
  'extracts for five credits': {
    tool: 'web_extract',
    result: { data: { title: expect.any(String) } },
    cost: '0.019',
  },
  'fails an extraction without data': {
    tool: 'web_extract',
    replies: [{ data: {} }],
    ends: 'target_unreadable',
    lost: '0.019',
  },
  'maps for one credit': { tool: 'web_map', result: { links: rows(10) }, cost: '0.0038' },
  'follows the parts of a crawl on its own host, until they stop advancing': {
    tool: 'web_crawl',
    replies: [
      { id: 'job' },
      {
        status: 'completed',
        completed: 2,
        creditsUsed: 1,
        next: 'https://elsewhere.example/?skip=1',
        data: [document('/a')],
      },
      { status: 'completed', next: 'https://elsewhere.example/?skip=1', data: [document('/b')] },
    ],
    sent: [{ body: { limit: 3 } }, {}, { path: '/v2/crawl/job', query: { skip: '1' } }],
    result: { pages: rows(2) },
    cost: '0.0076',
  },
  'charges a cancelled crawl for its pages so far': {
    tool: 'web_crawl',
    input: { url: 'example.com/forever' },
    cancelAfterPolls: 1,
    ends: 'cancelled',
    cost: '0.0342',
  },
  'charges nothing for a crawl that fails': {
    tool: 'web_crawl',
    input: { url: 'example.com/impossible' },
    ends: 'provider_error',
    cost: '0',
  },
  'fails a crawl that has been forgotten': {
    tool: 'web_crawl',
    replies: [{ id: 'job' }, answer(404)],
    ends: 'provider_error',
  },
});
