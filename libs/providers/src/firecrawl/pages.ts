import { isWithinDomain, waitMsOf, webExtract, webScrape } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import type { z } from 'zod';
import type { AttemptContext, Quote } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { pageFailure } from '../shared/web-answers.js';
import { timeoutMs } from '../shared/web-requests.js';
import { creditsIn, defineAdapter, priceOf, type Prices } from './prices.js';
import { type Document, loadedCleanly, scrapeReply } from './wire.js';

const EXTRACTION_CREDITS = 4;
const X_POST_CREDITS = 30;
const MAX_PDF_PAGES = 200;
const PDF_PATH = /\.pdf$|\/pdf\//i;

function baseCredits(url: string): number {
  const host = URL.parse(url)?.hostname ?? '';
  return isWithinDomain(host, 'x.com') || isWithinDomain(host, 'twitter.com') ? X_POST_CREDITS : 1;
}

export function creditsFor(url: string, { metadata }: Document): number {
  return (
    metadata?.creditsUsed ??
    metadata?.provider?.creditsCost ??
    Math.max(baseCredits(url), metadata?.numPages ?? 0)
  );
}

/** A PDF is billed by the page, and the base credit may come on top. */
export function pdfPagesFor(credits: number): number {
  return Math.min(Math.max(credits - 1, 1), MAX_PDF_PAGES);
}

/** A PDF that its URL does not give away is still held to the cap. */
function quotePage(url: string, extraCredits: number, prices: Prices): Quote {
  const credits = baseCredits(url) + extraCredits;
  if (!PDF_PATH.test(new URL(url).pathname)) return { priceNanoUsd: priceOf(credits, prices) };
  return {
    priceNanoUsd: priceOf(credits + MAX_PDF_PAGES, prices),
    minNanoUsd: priceOf(credits + 1, prices),
  };
}

const pageTimeoutMs = (deadline: number): number => timeoutMs(deadline, 1000, 60_000);

function waitOptions(waitFor: string | undefined, deadline: number): object {
  if (waitFor === undefined) return {};
  const waitMs = waitMsOf(waitFor);
  if (waitMs === undefined) return { actions: [{ type: 'wait', selector: waitFor }] };
  // Firecrawl refuses a wait of more than half the timeout.
  return { waitFor: Math.min(waitMs, Math.floor(pageTimeoutMs(deadline) / 3)) };
}

async function readPage(
  url: string,
  options: object,
  extraCredits: number,
  { http, prices, capNanoUsd, deadline, note }: AttemptContext<Prices>,
): Promise<z.infer<typeof scrapeReply>['data'] & { costNanoUsd: NanoUsd; truncated: boolean }> {
  const maxPages = pdfPagesFor(creditsIn(capNanoUsd, prices) - extraCredits);
  const { data } = await http.post('/v2/scrape', {
    json: {
      url,
      ...options,
      parsers: [{ type: 'pdf', maxPages }],
      timeout: pageTimeoutMs(deadline),
    },
    reply: scrapeReply,
  });
  const { creditsUsed, statusCode, numPages } = data.metadata ?? {};
  const costNanoUsd = priceOf(creditsUsed ?? creditsFor(url, data) + extraCredits, prices);
  if (!loadedCleanly(data)) throw pageFailure(statusCode, costNanoUsd);
  const truncated = (numPages ?? 0) >= maxPages;
  if (truncated) note(`The PDF was read up to page ${maxPages}, to keep within the call's cap.`);
  return { ...data, costNanoUsd, truncated };
}

export const scrape = defineAdapter(webScrape, {
  features: ['javascript', 'pdf'],
  // It runs JavaScript without being asked.
  options: ['render_js', 'wait_for'],
  quote: ({ url }, prices) => quotePage(url, 0, prices),
  async run({ url, only_main_content, wait_for }, context) {
    const options = {
      formats: ['markdown'],
      onlyMainContent: only_main_content,
      ...waitOptions(wait_for, context.deadline),
    };
    const { markdown, metadata, truncated, costNanoUsd } = await readPage(url, options, 0, context);
    if (!markdown) throw pageFailure(null, costNanoUsd);
    const { title, description, language, statusCode } = metadata ?? {};
    return {
      raw: {
        url: metadata?.url,
        title,
        description,
        language,
        content: markdown,
        truncated,
        status_code: statusCode,
      },
      costNanoUsd,
    };
  },
});

export const extract = defineAdapter(webExtract, {
  features: ['javascript', 'pdf'],
  quote: ({ url }, prices) => quotePage(url, EXTRACTION_CREDITS, prices),
  async run({ url, schema, prompt }, context) {
    const options = { formats: [{ type: 'json', schema, prompt }] };
    const { json, metadata, costNanoUsd } = await readPage(url, options, EXTRACTION_CREDITS, context);
    if (json === undefined || json === null)
      throw new ProviderFailure('target_unreadable', 'It extracted nothing from the page.', { costNanoUsd });
    return { raw: { url: metadata?.url, data: json }, costNanoUsd };
  },
});
