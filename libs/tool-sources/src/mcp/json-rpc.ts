import { randomUUID } from 'node:crypto';
import { isRecord, type JobProgress, parseExactJson, roundNumbers } from '@toolbooth/contracts';
import type { Reserve } from '@toolbooth/egress';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { toolError, unreadable } from '../failures.js';
import { inBackground, readChunks, type SourceResponse } from '../http/send.js';
import type { Json } from '../json.js';

const METHOD_NOT_FOUND = -32601;

export interface RequestOptions {
  /** The source's credential. */
  headers: Record<string, string>;
  signal: AbortSignal;
  /** Arguments that the 2026 revision repeats in headers, by the end of the header's name. */
  mirrored?: Record<string, string>;
  onProgress?: (progress: JobProgress) => void;
  reserve?: Reserve;
}

/**
 * A way to one MCP server. The SDK's client is not used, since it rounds large numbers, refuses a whole list for
 * one malformed tool, and cannot share a session between replicas.
 */
export interface Connection {
  request(method: string, params: Json, options: RequestOptions): Promise<Json>;
  /** Sends a message that gets no answer. */
  post(message: Json, options: RequestOptions): Promise<void>;
  close(options: RequestOptions): Promise<void>;
}

/** The server turned a request away before running it, because it no longer knows the session. */
export class SessionLost extends Error {}

/** One request, from its message to its answer. */
export class PendingRequest {
  /** Unique among replicas, which may share a session. */
  readonly id = randomUUID();
  readonly message: Json;
  private readonly answer = Promise.withResolvers<Json>();
  isAnswered = false;

  constructor(
    method: string,
    params: Json,
    private readonly options: RequestOptions,
  ) {
    const meta = options.onProgress && { _meta: { ...(params._meta as Json), progressToken: this.id } };
    this.message = { id: this.id, method, params: { ...params, ...meta } };
  }

  /** Runs `exchange`, which sends the message and passes on what comes back, and waits for the answer. */
  async result(connection: Connection, exchange: () => Promise<void>): Promise<Json> {
    const { headers, signal } = this.options;
    signal.throwIfAborted();
    const onAbort = (): void => {
      this.fail(signal.reason);
      const cancel = { method: 'notifications/cancelled', params: { requestId: this.id } };
      inBackground((own) => connection.post(cancel, { headers, signal: own }));
    };
    signal.addEventListener('abort', onAbort);
    exchange().catch((error: unknown) => this.fail(error));
    try {
      return await this.answer.promise;
    } finally {
      signal.removeEventListener('abort', onAbort);
    }
  }

  fail(error: unknown): void {
    this.answer.reject(error);
  }

  receive({ id, method, params, result, error }: Json): void {
    if (method === 'notifications/progress' && isRecord(params) && params.progressToken === this.id) {
      const [done, total] = [params.progress, params.total].map((each) => roundNumbers(each));
      if (typeof done === 'number')
        this.options.onProgress?.({ done, ...(typeof total === 'number' && { total }) });
    }
    if (method !== undefined || id !== this.id) return;
    this.isAnswered = true;
    if (isRecord(result)) this.answer.resolve(result);
    else this.fail(isRecord(error) ? toolError(wordsOf(error)) : unreadable('Its answer has no result.'));
  }
}

export function wordsOf({ message, data }: Json): string {
  return [message, data ?? []]
    .flat()
    .map((part) => (typeof part === 'string' ? part : JSON.stringify(part)))
    .join(' ');
}

export function stringify(message: Json): string {
  return JSON.stringify({ jsonrpc: '2.0', ...message });
}

/** None, if the text is not JSON. */
export function parseMessages(text: string): Json[] {
  try {
    return [parseExactJson(text)].flat().filter(isRecord);
  } catch {
    return [];
  }
}

/** Our reply if the message is a request of the server's own. No person or model is there to be asked. */
export function replyTo({ id, method }: Json): Json | undefined {
  if (id === undefined || method === undefined) return undefined;
  if (method === 'ping') return { id, result: {} };
  return { id, error: { code: METHOD_NOT_FOUND, message: 'This client does not support that request.' } };
}

export function readEvents(
  response: SourceResponse,
  onEvent: (event: EventSourceMessage) => void,
  onRetry?: (pauseMs: number) => void,
): Promise<void> {
  const decoder = new TextDecoder();
  let events = 0;
  const parser = createParser({
    onRetry,
    onEvent: (event) => {
      events++;
      onEvent(event);
    },
  });
  return readChunks(response, (chunk) => {
    const before = events;
    parser.feed(decoder.decode(chunk, { stream: true }));
    return events > before;
  });
}
