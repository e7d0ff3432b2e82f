import type { Egress } from '@toolbooth/egress';
import { statusFailure, unreadable } from '../failures.js';
import { readBytes, send } from '../http/send.js';
import type { Json } from '../json.js';
import {
  type Connection,
  parseMessages,
  PendingRequest,
  readEvents,
  replyTo,
  type RequestOptions,
  SessionLost,
  stringify,
} from './json-rpc.js';
import { isEventStream } from './streamable-http.js';

/** MCP's first remote transport: requests are posted, and every answer comes on one stream that stays open. */
export class HttpSse implements Connection {
  private readonly pending = new Set<PendingRequest>();
  private readonly closing = new AbortController();
  private readonly endpoint = Promise.withResolvers<URL>();

  private constructor(private readonly egress: Egress) {}

  static async open(egress: Egress, url: URL, options: RequestOptions): Promise<HttpSse> {
    const connection = new HttpSse(egress);
    const onAbort = (): void => connection.end(options.signal.reason);
    options.signal.throwIfAborted();
    options.signal.addEventListener('abort', onAbort);
    connection.listen(url, options.headers).catch((error: unknown) => connection.end(error));
    try {
      await connection.endpoint.promise;
      return connection;
    } finally {
      options.signal.removeEventListener('abort', onAbort);
    }
  }

  async request(method: string, params: Json, options: RequestOptions): Promise<Json> {
    const pending = new PendingRequest(method, params, options);
    this.pending.add(pending);
    try {
      return await pending.result(this, () => this.post(pending.message, options));
    } finally {
      this.pending.delete(pending);
    }
  }

  async post(message: Json, { headers, signal }: RequestOptions): Promise<void> {
    if (this.closing.signal.aborted) throw new SessionLost();
    const response = await send(this.egress, {
      method: 'POST',
      url: await this.endpoint.promise,
      headers: { ...headers, 'content-type': 'application/json' },
      body: stringify(message),
      signal,
    });
    const text = (await readBytes(response)).toString();
    if (response.status === 404) throw new SessionLost();
    if (response.status >= 300) throw statusFailure(response, text);
  }

  close(): Promise<void> {
    this.end(unreadable('Its session was closed.'));
    return Promise.resolve();
  }

  private async listen(url: URL, credential: Record<string, string>): Promise<never> {
    const { signal } = this.closing;
    const headers = { ...credential, accept: 'text/event-stream' };
    const response = await send(this.egress, { method: 'GET', url, headers, signal });
    if (!isEventStream(response)) throw statusFailure(response, '');
    await readEvents(response, ({ event, data }) => {
      if (event === 'endpoint') return this.setEndpoint(URL.parse(data, response.url.href), url);
      for (const message of parseMessages(data)) {
        const reply = replyTo(message);
        if (reply) this.post(reply, { headers: credential, signal }).catch(() => undefined);
        for (const pending of this.pending) pending.receive(message);
      }
    });
    throw unreadable('Its stream ended before the answer.');
  }

  private setEndpoint(endpoint: URL | null, { origin }: URL): void {
    if (endpoint?.origin !== origin) throw unreadable('It asks for messages at another origin.');
    this.endpoint.resolve(endpoint);
  }

  private end(reason: unknown): void {
    this.closing.abort(reason);
    this.endpoint.reject(reason);
    for (const pending of this.pending) pending.fail(reason);
  }
}
