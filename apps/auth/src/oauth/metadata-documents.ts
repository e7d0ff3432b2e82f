import { Injectable } from '@nestjs/common';
import { Egress, EgressError, exchange, type OutboundResponse } from '@toolbooth/egress';
import { OauthStore } from './oauth-store.js';

const KIND = 'MetadataDocument';
const LARGEST_BYTES = 5120;
const TIMEOUT_MS = 5000;
const SPARE_COPY_SECONDS = 24 * 3600;

/** Fetches the documents that clients name as their id. Strangers choose these URLs, so the address guard is on. */
@Injectable()
export class MetadataDocuments {
  constructor(
    private readonly egress: Egress,
    private readonly store: OauthStore,
  ) {}

  /** While a publisher is down, its last document stands in, or every refresh of its app would fail. */
  async fetch(url: URL): Promise<Response> {
    const answer = await this.ask(url);
    if (!answer) {
      const copy = await this.store.find(KIND, url.href);
      return copy ? new Response(copy.text as string) : new Response(null, { status: 503 });
    }
    if (answer.status !== 200) return new Response(null, { status: 404 });

    const text = answer.body.toString();
    await this.store.save(KIND, url.href, { text }, SPARE_COPY_SECONDS);
    const { 'cache-control': cacheControl = '', expires = '' } = answer.headers;
    return new Response(text, { headers: { 'cache-control': cacheControl, expires } });
  }

  /** Nothing, if the publisher cannot answer for now. */
  private async ask(url: URL): Promise<OutboundResponse | undefined> {
    try {
      const answer = await exchange(this.egress.guarded, {
        origin: url.origin,
        path: url.pathname + url.search,
        method: 'GET',
        headers: { accept: 'application/json', 'user-agent': 'Toolbooth' },
        deadline: Date.now() + TIMEOUT_MS,
        maxBytes: LARGEST_BYTES,
      });
      return answer.status >= 500 || answer.status === 429 ? undefined : answer;
    } catch (error) {
      if (error instanceof EgressError && ['timeout', 'network', 'unknown_host'].includes(error.reason))
        return undefined;
      throw error;
    }
  }
}
