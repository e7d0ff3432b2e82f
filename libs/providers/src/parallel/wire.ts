import { cut, MAX_SNIPPET_CHARS } from '@toolbooth/catalog';
import { z } from 'zod';
import { bearer, type ProviderApi } from '../core/provider-http.js';
import { maybeNumber, maybeText } from '../shared/reply-fields.js';
import type { Hit } from '../shared/result-pages.js';
import { type SearchArgs, startOf, wantedDomains } from '../shared/web-requests.js';

const MAX_KEYWORD_CHARS = 200;
export const MAX_DOMAINS = 200;

const metered = z.object({
  usage: z.array(z.object({ name: z.string(), count: z.int().nonnegative() })).nullish(),
});

const page = z.object({
  url: z.string(),
  title: maybeText,
  publish_date: maybeText,
  excerpts: z.array(z.string()).nullish(),
  full_content: maybeText,
});

export const searchReply = metered.extend({ results: z.array(page) });

export const extractReply = searchReply.extend({
  errors: z.array(z.object({ http_status_code: maybeNumber })).nullish(),
});

export const citation = z.object({ url: maybeText, title: maybeText });

export const answerReply = z.object({
  status: maybeText,
  output: z.array(
    z.object({
      type: z.string(),
      phase: maybeText,
      content: z.array(z.object({ text: maybeText, annotations: z.array(citation).nullish() })).nullish(),
    }),
  ),
});

/** How many of these units were billed, or nothing if the answer does not say. */
export function used({ usage }: z.infer<typeof metered>, ...skus: string[]): bigint | undefined {
  return usage?.reduce((sum, { name, count }) => (skus.includes(name) ? sum + BigInt(count) : sum), 0n);
}

/** A bare ending, such as `gov`, is written with its dot. */
function toSources(domains: string[] | undefined): string[] | undefined {
  return domains?.slice(0, MAX_DOMAINS).map((domain) => (domain.includes('.') ? domain : `.${domain}`));
}

export function searchBody(args: SearchArgs, maxResults: number): object {
  const wanted = wantedDomains(args);
  return {
    search_queries: [cut(args.query, MAX_KEYWORD_CHARS)],
    objective: args.query,
    // The default mode costs five times as much.
    mode: 'fast',
    advanced_settings: {
      max_results: maxResults,
      excerpt_settings: { max_chars_per_result: 2 * MAX_SNIPPET_CHARS },
      source_policy: {
        // Parallel does not say how the two lists combine. Results are filtered by both afterwards.
        ...(wanted
          ? { include_domains: toSources(wanted) }
          : { exclude_domains: toSources(args.exclude_domains) }),
        after_date: args.time_range && startOf(args.time_range).slice(0, 10),
      },
    },
  };
}

export function toHits({ results }: z.infer<typeof searchReply>): Hit[] {
  return results.map(({ url, title, excerpts, publish_date }) => ({
    url,
    title,
    snippet: excerpts?.join(' '),
    published_at: publish_date,
  }));
}

export const api: ProviderApi = {
  baseUrl: 'https://api.parallel.ai',
  authorize: (key, path) => (path === '/v1/responses' ? bearer(key) : { headers: { 'x-api-key': key } }),
  classify: (response) =>
    response.status === 429 ? response.rateLimited(Number(response.header('retry-after-ms'))) : undefined,
};
