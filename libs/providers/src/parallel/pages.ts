import { webScrape } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import type { AttemptContext } from '../core/adapter.js';
import { pageFailure } from '../shared/web-answers.js';
import { noteMainContentOnly, timeoutMs } from '../shared/web-requests.js';
import { defineAdapter, type Prices } from './prices.js';
import { extractReply, used } from './wire.js';

interface Read {
  pages: { url: string; title?: string | null; content?: string | null }[];
  /** What the site answered for the first page that could not be read. */
  siteStatus?: number | null;
  costNanoUsd: NanoUsd;
}

export async function readPages(
  urls: string[],
  full_content: true | { max_chars_per_result: number },
  context: AttemptContext<Prices>,
): Promise<Read> {
  const timeout_seconds = Math.floor(timeoutMs(context.deadline, 1000, 60_000) / 1000);
  const reply = await context.http.post('/v1/extract', {
    json: { urls, advanced_settings: { full_content, fetch_policy: { timeout_seconds } } },
    reply: extractReply,
  });
  return {
    pages: reply.results.map(({ url, title, full_content: content }) => ({ url, title, content })),
    siteStatus: reply.errors?.[0]?.http_status_code,
    costNanoUsd: context.prices.page * (used(reply, 'sku_extract_excerpts') ?? BigInt(reply.results.length)),
  };
}

export const scrape = defineAdapter(webScrape, {
  quote: (_args, { page }) => ({ priceNanoUsd: page }),
  async run(args, context) {
    const { pages, siteStatus, costNanoUsd } = await readPages([args.url], true, context);
    const [page] = pages;
    if (!page?.content) throw pageFailure(siteStatus, costNanoUsd);
    noteMainContentOnly(args, context.note);
    return { raw: page, costNanoUsd };
  },
});
