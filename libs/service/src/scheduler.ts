import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from './log.js';

const DEFAULT_TIMEOUT_MS = 60_000;

interface TaskOptions {
  /** A run that lasts longer has stalled, and fails the service's probes until it ends. */
  timeoutMs?: number;
  /** Ends the task before the service stops. */
  signal?: AbortSignal;
}

/** Runs background tasks until the service stops. A run never overlaps the one before it. */
export class Scheduler {
  private readonly stopping = new AbortController();
  private readonly loops = new Set<Promise<void>>();
  private readonly runs = new Set<{ name: string; deadline: number }>();

  constructor(private readonly log: Logger) {}

  /** A failed run is logged as "Could not <name>", so name it like `delete expired results`. */
  every(name: string, intervalMs: number, task: () => unknown, options: TaskOptions = {}): void {
    const loop = this.loop(name, intervalMs, task, options).finally(() => this.loops.delete(loop));
    this.loops.add(loop);
  }

  /** A stalled task does not recover by itself, so the process should be replaced. */
  stalledTasks(): string[] {
    return [...this.runs].filter(({ deadline }) => deadline < performance.now()).map(({ name }) => name);
  }

  /** Starts no more runs, and waits for those under way. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops);
  }

  private async loop(
    name: string,
    intervalMs: number,
    task: () => unknown,
    { timeoutMs = DEFAULT_TIMEOUT_MS, signal: ended }: TaskOptions,
  ): Promise<void> {
    const signal = AbortSignal.any([this.stopping.signal, ...(ended ? [ended] : [])]);
    while (await sleep(intervalMs, true, { signal }).catch(() => false)) {
      const run = { name, deadline: performance.now() + timeoutMs };
      this.runs.add(run);
      try {
        await task();
      } catch (error) {
        this.log.warn({ err: error }, `Could not ${name}`);
      } finally {
        this.runs.delete(run);
      }
    }
  }
}
