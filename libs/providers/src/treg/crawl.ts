import { passesPathFilters, type RawCrawledPage, type RawOf, webCrawl } from '@toolbooth/catalog';
import { type NanoUsd, usd } from '@toolbooth/contracts';
import { z } from 'zod';
import type { JobContext, JobStatus } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { failedJob, running, unknownJob, unreadableJob } from '../shared/job-statuses.js';
import { maybeCount, maybeText } from '../shared/reply-fields.js';
import { noteEmptyCrawl, onStatus } from '../shared/web-answers.js';
import { type CrawlArgs, depthWithin, type Note } from '../shared/web-requests.js';
import { quoteSized, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import * as tavily from '../tavily/wire.js';
import { defineJobAdapter, type Prices } from './prices.js';
import { relayed } from './relay.js';

/** Tavily serves up to this many pages, in one request. Crawl4AI serves more, as a job. */
const SMALL_CRAWL_PAGES = 20;
/** Tavily's own limit of 150 s, and time for its answer to pass through treg. */
const SMALL_CRAWL_TIMEOUT_MS = 180_000;
/** The ceiling of a Crawl4AI job has to cover this, whatever its size. */
const LARGE_CRAWL_RESERVE = usd('0.07515');
const USD_PER_USAGE_UNIT = 0.001;
const MAX_DEPTH = 5;
const LINES_PER_PAGE = 500;
const POLL_AFTER_MS = 2000;

const startReply = z.object({ job_id: z.string().min(1) });

const statusReply = z.object({
  status: z.string(),
  counts: z.object({ done: maybeCount, pending: maybeCount }).nullish(),
  usage: z.object({ cost: z.number().nonnegative().nullish() }).nullish(),
});

const resultLine = z.object({
  seq: z.int(),
  url: z.string(),
  ok: z.boolean(),
  title: maybeText,
  markdown: maybeText,
});

type Context = JobContext<Prices>;
type Status = JobStatus<RawOf<typeof webCrawl>, string>;

const isLarge = (args: CrawlArgs): boolean => tavily.pagesWanted(args) > SMALL_CRAWL_PAGES;

function smallSize(args: CrawlArgs, prices: Prices): SizedRequest {
  const wanted = Math.min(tavily.pagesWanted(args), SMALL_CRAWL_PAGES);
  return { wanted, unit: 'pages', priceOf: (pages) => prices.small_crawl_page * BigInt(pages) };
}

const crawlSmall = relayed(async (relay, args: CrawlArgs, context) => {
  const { prices, note } = context;
  const size = smallSize(args, prices);
  const limit = sizeWithinCap(size, context);
  if (isLarge(args)) note(`The call's cap does not cover a crawl of more than ${SMALL_CRAWL_PAGES} pages.`);
  // The body leaves our deadline out, since a restart is free only if it is the same request.
  const call = {
    endpoint: 'tavily.web.crawl',
    json: tavily.crawlBody(args, limit, Infinity, note),
    listNanoUsd: size.priceOf(limit),
  };
  const pages = tavily.toPages(await relay.direct(call, tavily.crawlReply));
  noteEmptyCrawl(pages, note);
  return { pages };
});

/** Crawl4AI takes one prefix or glob each way. Every filter is applied again to its pages. */
function soleFilter(patterns: string[] | undefined, note: Note): string | undefined {
  const [first, ...others] = patterns ?? [];
  if (others.length === 0 && !first?.endsWith('$')) return first;
  note('The path filters were applied after the crawl, so there may be fewer pages.');
  return undefined;
}

const startLarge = relayed(async (relay, args: CrawlArgs, { note }) => {
  const json = {
    url: args.url,
    max_pages: args.max_pages,
    depth: depthWithin(MAX_DEPTH, args.max_depth, note),
    include: soleFilter(args.include_paths, note),
    exclude: soleFilter(args.exclude_paths, note),
  };
  return (await relay.direct({ endpoint: 'crawl4ai.web.crawl', json, listNanoUsd: 0n }, startReply)).job_id;
});

/** Undefined if a line cannot be read. */
function parseLines(text: string): z.infer<typeof resultLine>[] | undefined {
  try {
    return text
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => resultLine.parse(JSON.parse(line)));
  } catch {
    return undefined;
  }
}

async function readResults(
  id: string,
  pagesDone: number,
  args: CrawlArgs,
  { http }: Context,
): Promise<RawCrawledPage[] | undefined> {
  const pages: RawCrawledPage[] = [];
  let after: number | undefined;
  // Pages that failed take up lines too, so one further part may be needed.
  for (let parts = 0; parts < 2 && pages.length < args.max_pages; parts += 1) {
    const response = await http.send('GET', '/call/crawl4ai.web.scrape.job.results', {
      query: { id, after },
    });
    const lines = parseLines(response.bytes.toString());
    if (!lines || (lines.length === 0 && parts === 0 && pagesDone > 0)) return undefined;
    for (const { ok, url, title, markdown } of lines)
      if (ok && markdown && passesPathFilters(url, args)) pages.push({ url, title, content: markdown });
    if (lines.length < LINES_PER_PAGE) break;
    after = lines.at(-1)?.seq;
  }
  return pages;
}

/** The charge at the start is only what treg reserved. */
function costOf({ usage, counts }: z.infer<typeof statusReply>, { page }: Prices): NanoUsd {
  return typeof usage?.cost === 'number'
    ? usd((usage.cost * USD_PER_USAGE_UNIT).toFixed(9))
    : page * BigInt(counts?.done ?? 0);
}

async function poll(id: string, args: CrawlArgs, context: Context): Promise<Status> {
  const job = await context.http
    .get('/call/crawl4ai.web.scrape.job.status', { query: { id }, reply: statusReply })
    .catch(onStatus(404));
  if (job instanceof ProviderFailure) return unknownJob();
  const costNanoUsd = costOf(job, context.prices);
  if (job.status === 'failed' || job.status === 'cancelled')
    return failedJob('The crawl failed.', costNanoUsd);
  const done = job.counts?.done ?? 0;
  if (job.status !== 'done') {
    return running(id, POLL_AFTER_MS, { done, total: done + (job.counts?.pending ?? 0) });
  }
  const pages = await readResults(id, done, args, context);
  if (!pages) return unreadableJob(costNanoUsd);
  noteEmptyCrawl(pages, context.note);
  return { status: 'completed', raw: { pages }, costNanoUsd };
}

/** It has no `cancel`: treg has no way to stop a crawl. */
export const crawl = defineJobAdapter(webCrawl, {
  safeToRestart: true,
  startTimeoutMs: SMALL_CRAWL_TIMEOUT_MS,
  quote(args, prices) {
    const small = quoteSized(smallSize(args, prices));
    return isLarge(args) ? { ...small, priceNanoUsd: prices.page * BigInt(args.max_pages) } : small;
  },
  async start(args, context) {
    if (!isLarge(args) || context.capNanoUsd < LARGE_CRAWL_RESERVE)
      return { status: 'completed', ...(await crawlSmall(args, context)) };
    const { raw: id } = await startLarge(args, context);
    return running(id, POLL_AFTER_MS);
  },
  poll,
});
