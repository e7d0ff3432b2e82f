import { entrances, post, SEARCH } from '../calls.js';
import { alternate, type Scenario } from '../compare.js';
import { printTable } from '../report.js';
import { SMALL, type Stage, type ToolboothTarget } from '../stage.js';

const url = 'https://example.com/';
const search = { ...SEARCH, max_results: 5 };

/** Each of our calls, with the drop-in requests that become it. */
const pairs: [tool: string, args: object, dropIns: Record<string, object>][] = [
  [
    'web_search',
    search,
    {
      'tavily/search': search,
      'exa/search': { ...SEARCH, numResults: 5 },
      'firecrawl/v2/search': { ...SEARCH, limit: 5 },
    },
  ],
  [
    'web_scrape',
    { url },
    { 'tavily/extract': { urls: [url] }, 'exa/contents': { urls: [url] }, 'firecrawl/v2/scrape': { url } },
  ],
  ['web_map', { url, max_results: 50 }, { 'tavily/map': { url }, 'firecrawl/v2/map': { url, limit: 50 } }],
  ['find_similar', { url }, { 'exa/findSimilar': { url, numResults: 5 } }],
  ['web_answer', SEARCH, { 'exa/answer': SEARCH }],
];

export async function dropIn(stage: Stage): Promise<void> {
  const target = await stage.toolbooth();
  const groups: Scenario[][] = pairs.map(([tool, args, dropIns]) => [
    { name: tool, target, call: entrances.REST(target, { tool, args }) },
    ...Object.entries(dropIns).map(([name, body]) => ({
      name,
      target,
      call: post(target, `/compat/${name}`, body, {}),
    })),
  ]);
  const rows: (string | number)[][] = [];
  for (const scenarios of [...groups, crawls(target)]) {
    const figures = await alternate(stage, scenarios, { rounds: 7, seconds: 1, warmUpSeconds: 1.5 });
    const nativeCpuUs = figures[0]?.cpuUs ?? NaN;
    figures.forEach(({ perSecond, cpuUs }, index) =>
      rows.push([scenarios[index]?.name ?? '', perSecond, cpuUs, cpuUs / nativeCpuUs]),
    );
  }
  printTable('Drop-in addresses', ['', 'Calls/s', 'CPU µs a call', 'Of the native call’s CPU'], rows);
}

/** A crawl is a job, so each call starts one and then reads it when it has ended. */
function crawls(target: ToolboothTarget): Scenario[] {
  const { agent } = target.toolbooth;
  const crawl = (name: string, startPath: string, body: object, jobsPath: string): Scenario => ({
    name,
    target,
    callers: 16,
    tuning: { ...SMALL, live: true, jobMs: 0 },
    async call() {
      const { id } = (await agent.post<{ id: string }>(startPath, body)).body;
      const ended = await agent.get<{ status: string }>(`${jobsPath}/${id}`, { prefer: 'wait=30' });
      return ended.body.status === 'completed';
    },
  });
  const firecrawl = '/compat/firecrawl/v2/crawl';
  return [
    crawl('web_crawl', '/v1/tools/web_crawl', { arguments: { url, max_pages: 10 } }, '/v1/tools/jobs'),
    crawl('firecrawl/v2/crawl', firecrawl, { url, limit: 10 }, firecrawl),
  ];
}
