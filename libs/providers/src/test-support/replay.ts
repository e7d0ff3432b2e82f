import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Provider } from '../core/provider.js';
import { type Outcome, runAdapter, type RunOptions } from './run-adapter.js';

export interface SentRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  /** Parsed, if it is JSON. */
  body: unknown;
}

class Answer {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers: Record<string, string>,
  ) {}
}

/** A reply with a status or headers of its own. Any other value is the body of a 200. */
export function answer(status: number, body: unknown = {}, headers: Record<string, string> = {}) {
  return new Answer(status, body, headers);
}

function parsedIfJson(body: string): unknown {
  return /^[[{]/.test(body) ? JSON.parse(body) : body || undefined;
}

/** Runs an adapter against a loopback server that gives these replies in turn, and then repeats the last. */
export async function replay(
  provider: Provider,
  toolName: string,
  input: object,
  replies: unknown[],
  options?: RunOptions,
): Promise<Outcome & { requests: SentRequest[] }> {
  const requests: SentRequest[] = [];
  const server = createServer((request, response) => {
    void text(request).then((sent) => {
      const { pathname: path, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
      const reply = replies[Math.min(requests.length, replies.length - 1)];
      const { method = '', headers } = request;
      requests.push({
        method,
        path,
        query: Object.fromEntries(searchParams),
        headers,
        body: parsedIfJson(sent),
      });
      const { status, body, headers: extra } = reply instanceof Answer ? reply : answer(200, reply);
      response.writeHead(status, { 'content-type': 'application/json', ...extra });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return { ...(await runAdapter(provider, toolName, input, baseUrl, options)), requests };
  } finally {
    server.closeAllConnections();
    server.close();
  }
}
