import { matchesPath, pathPatternToRegex, type RawOf, webCrawl } from '@toolbooth/catalog';
import type { z } from 'zod';
import type { JobContext, JobStatus } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { failedJob, running, unknownJob, unreadableJob } from '../shared/job-statuses.js';
import { noteEmptyCrawl, onStatus } from '../shared/web-answers.js';
import type { CrawlArgs, Note } from '../shared/web-requests.js';
import { quoteSized, type SizedRequest, sizeWithinCap } from '../shared/within-cap.js';
import { defineJobAdapter, priceOf, type Prices } from './prices.js';
import { crawlReply, crawlStartReply, type Document, isPdf, loadedCleanly } from './wire.js';

const POLL_AFTER_MS = 1000;

interface Handle {
  path: string;
  wasCancelled?: true;
}

type Context = JobContext<Prices>;
type Status = JobStatus<RawOf<typeof webCrawl>, Handle>;

function sizeOf({ max_pages }: CrawlArgs, list: Prices): SizedRequest {
  return { wanted: max_pages, unit: 'pages', priceOf: (pages) => priceOf(pages, list) };
}

/** A crawl whose start page is not included never gets past it. */
function includedPaths({ url, include_paths }: CrawlArgs, note: Note): string[] | undefined {
  const { pathname } = new URL(url);
  if (!include_paths || include_paths.some((pattern) => matchesPath(pattern, pathname)))
    return include_paths?.map(pathPatternToRegex);
  note('The start page is outside include_paths, and was read to find its links.');
  return [...include_paths.map(pathPatternToRegex), `^${pathname.replace(/[^\w/%-]/g, '\\$&')}$`];
}

/** Only `skip` is taken from `next`, so the key never goes to a host that an answer names. */
async function allDocuments(
  first: z.infer<typeof crawlReply>,
  path: string,
  limit: number,
  { http }: Context,
): Promise<Document[]> {
  const documents = [...(first.data ?? [])];
  let [part, skipped] = [first, 0];
  while (part.data?.length && documents.length < limit) {
    const skip = Number(URL.parse(part.next ?? '')?.searchParams.get('skip'));
    if (!(skip > skipped)) break;
    [part, skipped] = [await http.get(path, { query: { skip }, reply: crawlReply }), skip];
    documents.push(...(part.data ?? []));
  }
  return documents;
}

async function poll(handle: Handle, args: CrawlArgs, context: Context): Promise<Status> {
  const { http, prices, note } = context;
  const crawl = await http.get(handle.path, { reply: crawlReply }).catch(onStatus(404));
  if (crawl instanceof ProviderFailure) return unknownJob();
  const done = crawl.completed ?? crawl.data?.length ?? 0;
  // Pages are billed as they finish, so the reported credits can lag.
  const costNanoUsd = priceOf(Math.max(crawl.creditsUsed ?? 0, done), prices);
  if (crawl.status === 'cancelled' || handle.wasCancelled) return { status: 'cancelled', costNanoUsd };
  if (crawl.status === 'failed') return failedJob('The crawl failed.', costNanoUsd);
  if (crawl.status !== 'completed')
    return running(handle, POLL_AFTER_MS, { done, total: crawl.total ?? undefined });

  if (!crawl.data) return unreadableJob(costNanoUsd);
  const documents = await allDocuments(crawl, handle.path, args.max_pages, context);
  if (documents.some(isPdf)) note('PDFs were left out. Read one with web_scrape.');
  const pages = documents
    .filter((page) => loadedCleanly(page) && !isPdf(page))
    .map(({ markdown, metadata }) => ({
      url: metadata?.url ?? metadata?.sourceURL,
      title: metadata?.title,
      content: markdown,
    }));
  noteEmptyCrawl(pages, note);
  return { status: 'completed', raw: { pages }, costNanoUsd };
}

export const crawl = defineJobAdapter(webCrawl, {
  features: ['javascript', 'progress', 'can be cancelled'],
  quote: (args, list) => quoteSized(sizeOf(args, list)),
  async start(args, context) {
    const { id } = await context.http.post('/v2/crawl', {
      json: {
        url: args.url,
        limit: sizeWithinCap(sizeOf(args, context.prices), context),
        maxDiscoveryDepth: args.max_depth,
        // Every page of a sitemap counts as depth 0.
        sitemap: args.max_depth === undefined ? 'include' : 'skip',
        includePaths: includedPaths(args, context.note),
        excludePaths: args.exclude_paths?.map(pathPatternToRegex),
        crawlEntireDomain: true,
        // A parsed PDF is billed by its pages, which `limit` does not bound.
        scrapeOptions: { formats: ['markdown'], parsers: [] },
      },
      reply: crawlStartReply,
    });
    return running({ path: `/v2/crawl/${encodeURIComponent(id)}` }, POLL_AFTER_MS);
  },
  poll,
  async cancel(handle: Handle, args, context) {
    if (handle.wasCancelled) return poll(handle, args, context);
    const answer = await context.http.send('DELETE', handle.path).catch(onStatus(404, 409));
    if (answer instanceof ProviderFailure) return poll(handle, args, context);
    // Pages in flight are still billed, so the cost is read a moment later.
    return running({ ...handle, wasCancelled: true }, POLL_AFTER_MS);
  },
});
