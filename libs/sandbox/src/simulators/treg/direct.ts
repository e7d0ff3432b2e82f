import { z } from 'zod';
import { pageAt, siteUrls } from '../../fake-data/web.js';
import { between, digits, text, webUrl } from '../../server/fields.js';
import { Jobs } from '../../server/jobs.js';
import { answer, check, ok, reply, type Call, type Reply, type Simulator } from '../../server/simulator.js';
import { exa } from '../exa.js';
import { parallel } from '../parallel.js';
import { tavily } from '../tavily.js';
import { JOB_ROW_MICRO, pastTen } from './catalog.js';
import { charged } from './refusals.js';
import { theirstackJobs } from './rows.js';

const CRAWL_RESERVE_MICRO = 75_150;
const TAVILY_PAGE_MICRO = 2400;
const LINES_PER_PAGE = 500;

interface DirectEndpoint {
  method: 'GET' | 'POST';
  /** What must fit the ceiling. Also makes the checks that treg adds to the provider's. */
  estimateMicro: (call: Call) => number;
  run: (call: Call) => Reply | Promise<Reply>;
}

const withResults = z.object({ results: z.array(z.unknown()).default([]) });

/** The provider's own status and body, charged by the number of results. */
function relayed(
  provider: Simulator,
  path: string,
  costMicro: (results: number) => number,
  request: z.ZodType<number> = z.unknown().transform(() => 1),
): DirectEndpoint {
  return {
    method: 'POST',
    estimateMicro: ({ body }) => costMicro(check(request, body)),
    async run(call) {
      const answered = await answer(provider, { ...call, path });
      return answered.status === 200
        ? charged(answered, costMicro(withResults.parse(answered.body).results.length))
        : answered;
    },
  };
}

/** Results past the tenth are settled afterwards, so a search is estimated as one result. */
const searchWith = (shape: z.ZodRawShape): z.ZodType<number> => z.object(shape).transform(() => 1);

const exaSearch = (category?: string): DirectEndpoint =>
  relayed(exa, '/search', pastTen(7000), searchWith(category ? { category: z.literal(category) } : {}));

const pathFilter = text.transform((glob) => [
  new RegExp(`^${glob.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}`),
]);

const crawlRequest = z.strictObject({
  url: webUrl,
  max_pages: between(1, 500),
  depth: between(0, 5).optional(),
  include: pathFilter.optional(),
  exclude: pathFilter.optional(),
});

const crawlQuery = z.object({ id: text, after: digits(0, Infinity).default(0) });

const crawls = new Jobs(
  crawlRequest.transform(({ url, max_pages, include, exclude }) => ({
    url,
    urls: siteUrls(url, max_pages, { include, exclude }),
  })),
  ({ url }) => url,
  'j_',
);

function startCrawl(call: Call): Reply {
  const { id } = crawls.start(call);
  return charged(ok({ job_id: id, status: 'pending' }), CRAWL_RESERVE_MICRO);
}

interface CrawlView {
  id: string;
  status: string;
  doneUrls: string[];
  pending: number;
  after: number;
}

function readingCrawl(show: (view: CrawlView, call: Call) => Reply): DirectEndpoint {
  return {
    method: 'GET',
    estimateMicro: () => 0,
    run(call) {
      const { id, after } = check(crawlQuery, call.query);
      const crawl = crawls.find(call, id);
      if (!crawl) return reply(404, { error: 'job not found' });
      const doneUrls = crawl.input.urls.slice(0, Math.floor(crawl.input.urls.length * crawl.progress));
      const status = crawl.state === 'completed' ? 'done' : crawl.state;
      return charged(
        show({ id, status, doneUrls, pending: crawl.input.urls.length - doneUrls.length, after }, call),
        0,
      );
    },
  };
}

function crawlLines({ doneUrls, after }: CrawlView, { tuning }: Call): Reply {
  const lines = doneUrls.slice(after, after + LINES_PER_PAGE).map((url, index) => {
    const { title, markdown, status } = pageAt(url, tuning);
    return `${JSON.stringify({ seq: after + index + 1, url, ok: true, error: null, markdown, title, status })}\n`;
  });
  return ok(lines.join(''), { 'content-type': 'application/x-ndjson' });
}

const jobsRequest = z
  .object({
    company_domain_or: z.array(text).default([]),
    company_name_or: z.array(text).default([]),
    is_closed: z.boolean().optional(),
    limit: between(1, 500).default(25),
  })
  .transform((request) => ({
    ...request,
    company: request.company_domain_or[0] ?? request.company_name_or[0] ?? '',
  }))
  .refine(({ company }) => company !== '', 'A company filter is required');

export const directEndpoints: Record<string, DirectEndpoint> = {
  'exa.web.search': exaSearch(),
  'exa.web.search.news': exaSearch('news'),
  'exa.web.search.publications': exaSearch('publication'),
  'exa.companies.search': exaSearch('company'),
  'exa.people.search': exaSearch('people'),
  'exa.web.answer': relayed(exa, '/answer', () => 5000),
  'exa.web.contents.get': relayed(exa, '/contents', (pages) => 1000 * pages),
  'parallel.web.search': relayed(
    parallel,
    '/v1/search',
    pastTen(1000),
    searchWith({ mode: z.enum(['fast', 'turbo']) }),
  ),
  'tavily.web.crawl': relayed(
    tavily,
    '/crawl',
    (pages) => TAVILY_PAGE_MICRO * pages,
    z.object({ limit: between(1, 20) }).transform(({ limit }) => limit),
  ),
  'crawl4ai.web.crawl': { method: 'POST', estimateMicro: () => CRAWL_RESERVE_MICRO, run: startCrawl },
  // As in the real answer, `usage` has no cost.
  'crawl4ai.web.scrape.job.status': readingCrawl(({ id, status, doneUrls: { length: done }, pending }) =>
    ok({
      job_id: id,
      status,
      counts: { done, error: 0, pending },
      results_available: done,
      usage: { units: done },
    }),
  ),
  'crawl4ai.web.scrape.job.results': readingCrawl(crawlLines),
  'theirstack.companies.jobs': {
    method: 'POST',
    estimateMicro: ({ body }) => JOB_ROW_MICRO * check(jobsRequest, body).limit,
    run({ body }) {
      const { company, limit, is_closed: isClosed } = check(jobsRequest, body);
      const data = theirstackJobs(company, limit, isClosed !== false);
      return charged(ok({ metadata: { total_results: null }, data }), JOB_ROW_MICRO * data.length);
    },
  },
};
