import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Egress } from '@toolbooth/egress';
import { MAX_PROVIDER_ANSWER_BYTES } from '@toolbooth/providers';
import { readBytes, send } from '../http/send.js';
import { ImportError, type Listing, type SourceAddress } from '../listing.js';
import type { FetchedDocument } from './read-document.js';
import type { FileAnswer, WorkerMessage } from './read-document.worker.js';

const WORKER_HEAP_MB = 1024;
const DOWNLOADS_AT_ONCE = 8;

export async function importOpenApi(
  egress: Egress,
  address: SourceAddress,
  signal: AbortSignal,
): Promise<Listing> {
  const files = new DocumentFiles(egress, address, signal);
  const { bytes, url } = await files.download(new URL(address.url));
  const base = address.baseUrl === null ? undefined : new URL(address.baseUrl);
  const workerData: FetchedDocument = {
    bytes,
    url: url.origin + url.pathname,
    baseUrl: base ? base.origin + base.pathname : null,
    reserved: { headers: Object.keys(address.headers), query: [...(base?.searchParams.keys() ?? [])] },
  };
  // A large document takes seconds to read, which calls must not wait for.
  const worker = new Worker(new URL(import.meta.resolve('#openapi-reader')), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: WORKER_HEAP_MB },
  });
  try {
    for await (const [message] of on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<
      [WorkerMessage]
    >) {
      if ('listingJson' in message) return JSON.parse(message.listingJson) as Listing;
      void files
        .referenced(message.wants, url)
        .then((file) => worker.postMessage({ url: message.wants, bytes: file } satisfies FileAnswer));
    }
    throw new ImportError('The document could not be read.');
  } finally {
    await worker.terminate();
  }
}

/** Downloads a document and the files that it refers to, within one limit of size. */
class DocumentFiles {
  private readonly queues: Promise<unknown>[] = [];
  private count = 0;
  private totalBytes = 0;

  constructor(
    private readonly egress: Egress,
    private readonly address: SourceAddress,
    private readonly signal: AbortSignal,
  ) {}

  async download(url: URL): Promise<{ bytes: Uint8Array; url: URL }> {
    const { egress, address, signal } = this;
    // The credential is for the service. A document that is published elsewhere does not get it.
    const isOwnOrigin = url.origin === new URL(address.baseUrl ?? address.url).origin;
    const headers = {
      accept: 'application/json, application/yaml, */*',
      ...(isOwnOrigin && address.headers),
    };
    const response = await send(egress, {
      method: 'GET',
      url,
      headers,
      signal,
      otherOrigins: egress.trusted,
    });
    const bytes = await readBytes(response);
    if (response.status !== 200)
      throw new ImportError(`Its address answered HTTP ${response.status}.`, response.status);
    this.totalBytes += bytes.length;
    return { bytes, url: response.url };
  }

  /** Undefined for a file that cannot be had, or is not on the document's origin. */
  referenced(written: string, document: URL): Promise<Uint8Array | undefined> {
    const url = URL.parse(written);
    if (url?.origin !== document.origin) return Promise.resolve(undefined);
    // A token in the document's address opens its other files too.
    url.search ||= document.search;
    const lane = this.count++ % DOWNLOADS_AT_ONCE;
    const file = Promise.resolve(this.queues[lane])
      .then(async () =>
        this.totalBytes > MAX_PROVIDER_ANSWER_BYTES ? undefined : (await this.download(url)).bytes,
      )
      .catch(() => undefined);
    this.queues[lane] = file;
    return file;
  }
}
