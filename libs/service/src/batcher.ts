import { Gatherer, unavailable } from '@toolbooth/bus';

interface BatcherOptions<Item, Result> {
  /** Gives each item's result in order, or nothing if they have none. An `Error` fails that item alone. */
  write(items: Item[]): Promise<(Result | Error)[] | undefined> | Promise<void>;
  maxItems: number;
  /** Items beyond this many are refused with `tools_unavailable`. */
  maxWaiting: number;
  /** For items of very different sizes. A batch always takes one item, however large. */
  bytes?: { of(item: Item): number; maxPerBatch: number; maxWaiting: number };
  /** Whether one item may have caused an error, with nothing written. The batch is halved until it fails alone. */
  isCausedByItem?(error: unknown): boolean;
}

interface Waiting<Item, Result> {
  item: Item;
  bytes: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Writes together whatever arrived during the write before. There is no timer: when idle, it writes at once. */
export class Batcher<Item, Result = void> {
  private readonly queue: Waiting<Item, Result>[] = [];
  private readonly gatherer = new Gatherer();
  private waitingBytes = 0;
  private isWriting = false;

  constructor(private readonly options: BatcherOptions<Item, Result>) {}

  /** How many items wait for a batch. */
  get waiting(): number {
    return this.queue.length;
  }

  /** Settles once the item's batch is written. */
  add(item: Item): Promise<Result> {
    const { maxWaiting, bytes: limits } = this.options;
    if (this.queue.length >= maxWaiting || (limits && this.waitingBytes >= limits.maxWaiting))
      return Promise.reject(unavailable());
    return new Promise((resolve, reject) => {
      const bytes = limits?.of(item) ?? 0;
      this.waitingBytes += bytes;
      this.queue.push({ item, bytes, resolve, reject });
      void this.gatherer.join();
      if (!this.isWriting) void this.writeAll();
    });
  }

  private async writeAll(): Promise<void> {
    this.isWriting = true;
    while (this.queue.length > 0) {
      await this.gatherer.join();
      await this.write(this.takeBatch());
    }
    this.isWriting = false;
  }

  private takeBatch(): Waiting<Item, Result>[] {
    const maxBytes = this.options.bytes?.maxPerBatch ?? Infinity;
    let count = 0;
    let batchBytes = 0;
    for (const { bytes } of this.queue) {
      if (count === this.options.maxItems || (count > 0 && batchBytes + bytes > maxBytes)) break;
      count++;
      batchBytes += bytes;
    }
    this.waitingBytes -= batchBytes;
    return this.queue.splice(0, count);
  }

  private async write(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = (await this.options.write(batch.map(({ item }) => item))) ?? [];
      batch.forEach((waiting, index) => {
        const result = results[index];
        if (result instanceof Error) waiting.reject(result);
        else waiting.resolve(result as Result);
      });
    } catch (error) {
      if (batch.length === 1 || !this.options.isCausedByItem?.(error)) {
        for (const waiting of batch) waiting.reject(error);
        return;
      }
      const half = batch.length >> 1;
      await this.write(batch.slice(0, half));
      await this.write(batch.slice(half));
    }
  }
}
