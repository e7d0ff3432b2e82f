import { pipeline, type Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';
import { type Egress, EgressError, LARGE_BYTES, type Reserve } from '@toolbooth/egress';
import { MAX_PROVIDER_ANSWER_BYTES, networkCause, ProviderFailure } from '@toolbooth/providers';
import type { Dispatcher } from 'undici';
import { failAfterStart, unreadable } from '../failures.js';

const MAX_REDIRECTS = 5;
const BACKGROUND_TIMEOUT_MS = 2000;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** Without it an empty body, such as that of a HEAD, would be an error. HTTP itself tells if a body was cut. */
const unzip = (): Transform => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });

const decompressors = new Map<unknown, () => Transform>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })],
  ['zstd', createZstdDecompress],
]);

interface SourceRequest {
  method: string;
  url: URL;
  /** They go to the origin of `url` alone. */
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal: AbortSignal;
  /** What fetches a GET that is redirected to another origin. Without it, the redirect is the answer. */
  otherOrigins?: Dispatcher;
  reserve?: Reserve;
}

export interface SourceResponse {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** After redirects. */
  url: URL;
  /** Decompressed. It must be read or destroyed. */
  body: Readable;
  /** Set if a redirect said that the request was carried out, and this is the answer about its outcome. */
  wasCarriedOut?: boolean;
  reserve?: Reserve;
}

/** Runs `work` with a signal that aborts at the deadline. Every failure comes out as a `ProviderFailure`. */
export async function withDeadline<Result>(
  { deadline, signal: outer }: { deadline: number; signal?: AbortSignal },
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const stop = (): void =>
    controller.abort(new ProviderFailure('timeout', 'No answer came in time.', { mayBeBilled: true }));
  const timer = setTimeout(stop, deadline - Date.now());
  if (outer?.aborted) stop();
  outer?.addEventListener('abort', stop);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', stop);
  }
}

/** For an optional request that nobody waits for, and that may fail. */
export function inBackground(work: (signal: AbortSignal) => Promise<unknown>): void {
  withDeadline({ deadline: Date.now() + BACKGROUND_TIMEOUT_MS }, work).catch(() => undefined);
}

/** Sends a request to a source and follows its redirects. */
export async function send(egress: Egress, request: SourceRequest): Promise<SourceResponse> {
  let current = request;
  let response = await sendOnce(egress.trusted, request);
  for (let redirects = 0; redirects < MAX_REDIRECTS; redirects++) {
    const next = redirectOf(current, response);
    const dispatcher = next?.url.origin === request.url.origin ? egress.trusted : request.otherOrigins;
    if (!next || !dispatcher) break;
    response.body.resume();
    const followed = await sendOnce(dispatcher, next).catch(failAfterStart).catch(skipIfForbidden);
    if (!followed) break;
    [current, response] = [next, followed];
  }
  return current.method === request.method ? response : { ...response, wasCarriedOut: true };
}

export async function readBytes(response: SourceResponse): Promise<Buffer> {
  const chunks: Buffer[] = [];
  await readChunks(response, (chunk) => void chunks.push(chunk));
  return Buffer.concat(chunks);
}

/** `onChunk` returns true at the end of a message, where the count of bytes starts again. */
export async function readChunks(
  { body, reserve }: SourceResponse,
  onChunk: (chunk: Buffer) => boolean | undefined,
): Promise<void> {
  let bytes = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > MAX_PROVIDER_ANSWER_BYTES)
        throw unreadable(`Its answer is larger than ${MAX_PROVIDER_ANSWER_BYTES / 2 ** 20} MiB.`);
      const hasGrownLarge = bytes >= LARGE_BYTES && bytes - chunk.length < LARGE_BYTES;
      if (hasGrownLarge) await reserve?.(MAX_PROVIDER_ANSWER_BYTES);
      if (onChunk(chunk)) bytes = 0;
    }
    if (bytes >= LARGE_BYTES) await reserve?.(bytes);
  } catch (error) {
    throw connectionFailure(error);
  }
}

export function isRedirect({ status }: SourceResponse): boolean {
  return REDIRECT_STATUSES.includes(status);
}

async function sendOnce(
  dispatcher: Dispatcher,
  { method, url, headers, body, signal, reserve }: SourceRequest,
): Promise<SourceResponse> {
  try {
    const response = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { 'user-agent': 'Toolbooth', ...headers },
      body,
      signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    const decompressor = decompressors.get(response.headers['content-encoding']?.toString().toLowerCase());
    const stream = decompressor ? pipeline(response.body, decompressor(), () => undefined) : response.body;
    // Whoever reads the stream hears of its errors. One that is discarded has no other listener.
    stream.on('error', () => undefined);
    return { status: response.statusCode, headers: response.headers, url, body: stream, reserve };
  } catch (error) {
    throw error instanceof EgressError && error.reason === 'forbidden_address'
      ? error
      : connectionFailure(error);
  }
}

function redirectOf(request: SourceRequest, response: SourceResponse): SourceRequest | undefined {
  const { status, headers } = response;
  const url =
    isRedirect(response) && headers.location && URL.parse(headers.location.toString(), request.url.href);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const next = { ...request, url };
  // These say that the request was carried out, and where to read its outcome.
  if ((status === 303 && request.method !== 'HEAD') || (status === 302 && request.method === 'POST')) {
    const { 'content-type': _type, ...others } = request.headers;
    Object.assign(next, { method: 'GET', body: undefined, headers: others });
  }
  if (url.origin === request.url.origin) return next;
  return next.method === 'GET' || next.method === 'HEAD'
    ? { ...next, headers: {}, body: undefined }
    : undefined;
}

function skipIfForbidden(error: unknown): undefined {
  if (!(error instanceof EgressError)) throw error;
}

function connectionFailure(error: unknown): ProviderFailure {
  if (error instanceof ProviderFailure) return error;
  return new ProviderFailure('provider_error', 'The connection failed.', {}, { cause: networkCause(error) });
}
