import { setTimeout as sleep } from 'node:timers/promises';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
} from '@modelcontextprotocol/server';
import { isRecord, VERSION } from '@toolbooth/contracts';
import type { Egress } from '@toolbooth/egress';
import { failAfterStart, isAboutOneCall, statusFailure, toolError, unreadable } from '../failures.js';
import { readBytes, send, type SourceResponse } from '../http/send.js';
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
  wordsOf,
} from './json-rpc.js';

export const MODERN_VERSION = '2026-07-28';
export const clientInfo = { name: 'toolbooth', version: VERSION };

/** How long a stream may go on after its answer. Ending it sooner would close a connection that can be reused. */
const LINGER_MS = 1000;
const MIN_RESUME_PAUSE_MS = 250;

const modernMeta = {
  [PROTOCOL_VERSION_META_KEY]: MODERN_VERSION,
  [CLIENT_INFO_META_KEY]: clientInfo,
  [CLIENT_CAPABILITIES_META_KEY]: {},
};

/** All that another replica needs to carry on with a session. */
export interface Session {
  id: string;
  protocolVersion: string;
}

/** MCP's Streamable HTTP transport, of either era. */
export class StreamableHttp implements Connection {
  constructor(
    private readonly egress: Egress,
    private readonly url: URL,
    private protocolVersion?: string,
    private sessionId?: string,
  ) {}

  /** Undefined if the server keeps none. */
  get session(): Session | undefined {
    const { sessionId: id, protocolVersion } = this;
    return id === undefined || protocolVersion === undefined ? undefined : { id, protocolVersion };
  }

  async request(method: string, params: Json, options: RequestOptions): Promise<Json> {
    const isModern = this.protocolVersion === MODERN_VERSION;
    const pending = new PendingRequest(method, isModern ? { ...params, _meta: modernMeta } : params, options);
    const result = await pending.result(this, async () => {
      const headers = isModern ? modernHeaders(method, params, options) : {};
      const response = await this.send('POST', options, headers, pending.message);
      if (method === 'initialize') this.sessionId = response.headers['mcp-session-id']?.toString();
      await this.readAnswer(response, pending, options);
    });
    if (method === 'initialize') this.protocolVersion = String(result.protocolVersion);
    return result;
  }

  async post(message: Json, options: RequestOptions): Promise<void> {
    // The modern era has no messages but requests, and cancels one by closing its stream.
    if (this.protocolVersion !== MODERN_VERSION)
      await readBytes(await this.send('POST', options, {}, message));
  }

  async close(options: RequestOptions): Promise<void> {
    if (this.sessionId !== undefined) await readBytes(await this.send('DELETE', options));
  }

  private send(
    method: string,
    { headers: credential, signal, reserve }: RequestOptions,
    headers: Record<string, string> = {},
    message?: Json,
  ): Promise<SourceResponse> {
    return send(this.egress, {
      method,
      url: this.url,
      headers: {
        ...credential,
        accept: 'application/json, text/event-stream',
        ...(message && { 'content-type': 'application/json' }),
        ...(this.protocolVersion !== undefined && { 'mcp-protocol-version': this.protocolVersion }),
        ...(this.sessionId !== undefined && { 'mcp-session-id': this.sessionId }),
        ...headers,
      },
      body: message && stringify(message),
      signal,
      reserve,
    });
  }

  private async readAnswer(
    response: SourceResponse,
    pending: PendingRequest,
    options: RequestOptions,
  ): Promise<void> {
    if (isEventStream(response)) return this.readStream(response, pending, options);
    const text = new TextDecoder().decode(await readBytes(response));
    const messages = parseMessages(text);
    if (response.status >= 300) throw this.refusal(response, messages[0], text);
    for (const message of messages) pending.receive(message);
    if (pending.isAnswered) return;
    const error = messages[0]?.error;
    throw isRecord(error)
      ? toolError(wordsOf(error))
      : unreadable('Its answer is not that of an MCP server.');
  }

  /** A server may close the stream of a long call, and have the client ask again from the last event. */
  private async readStream(
    first: SourceResponse,
    pending: PendingRequest,
    options: RequestOptions,
  ): Promise<void> {
    let lastEventId: string | undefined;
    let pauseMs = MIN_RESUME_PAUSE_MS;
    for (let response = first; isEventStream(response);) {
      const { body } = response;
      const onData = (data: string): void => {
        for (const message of parseMessages(data)) {
          const reply = replyTo(message);
          if (reply) this.post(reply, options).catch(() => undefined);
          pending.receive(message);
        }
        if (pending.isAnswered) setTimeout(() => body.destroy(), LINGER_MS).unref();
      };
      await readEvents(
        response,
        ({ id, data }) => {
          lastEventId = id ?? lastEventId;
          if (!pending.isAnswered) onData(data);
        },
        (asked) => (pauseMs = Math.max(asked, MIN_RESUME_PAUSE_MS)),
      ).catch((error: unknown) => {
        if (lastEventId === undefined) throw error;
      });
      if (pending.isAnswered || lastEventId === undefined) break;
      await sleep(pauseMs, undefined, { signal: options.signal });
      response = await this.send('GET', options, { 'last-event-id': lastEventId }).catch(failAfterStart);
      if (!isEventStream(response)) response.body.destroy();
    }
    if (!pending.isAnswered) throw unreadable('Its stream ended before the answer.');
  }

  private refusal(response: SourceResponse, message: Json | undefined, text: string): Error {
    const { status } = response;
    // The specification says 404, and many servers say 400.
    const isLost = status === 404 || (status === 400 && /session|initiali[sz]ed/i.test(text));
    if (isLost && this.sessionId !== undefined) return new SessionLost();
    const words = isRecord(message?.error) && message.jsonrpc ? wordsOf(message.error) : undefined;
    const isToolError = status === 403 || (isAboutOneCall(status) && words !== undefined);
    return isToolError ? toolError(words ?? text, status) : statusFailure(response, words ?? text);
  }
}

export function isEventStream({ status, headers }: SourceResponse): boolean {
  return status === 200 && /^text\/event-stream/i.test(String(headers['content-type']));
}

/** The modern era repeats parts of a request in its headers, for proxies to route by. */
function modernHeaders(
  method: string,
  params: Json,
  { mirrored = {} }: RequestOptions,
): Record<string, string> {
  const name = params.name ?? params.uri;
  return {
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': toHeaderValue(name) }),
    ...Object.fromEntries(
      Object.entries(mirrored).map(([end, text]) => [`mcp-param-${end}`, toHeaderValue(text)]),
    ),
  };
}

function toHeaderValue(text: string): string {
  const isPlain = /^[\x20-\x7e]+$/.test(text) && text === text.trim() && !text.startsWith('=?base64?');
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
