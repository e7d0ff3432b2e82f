import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LOG, type Logger } from './log.js';

/** Background work that repeats until the service stops. A run never overlaps the one before it. */
@Injectable()
export class Chores implements OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];

  constructor(@Inject(LOG) private readonly log: Logger) {}

  repeat(name: string, everyMs: number, work: () => unknown): void {
    this.loops.push(this.loop(name, everyMs, work));
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops);
  }

  private async loop(name: string, everyMs: number, work: () => unknown): Promise<void> {
    while (await sleep(everyMs, true, { signal: this.stopping.signal }).catch(() => false)) {
      try {
        await work();
      } catch (error) {
        this.log.warn({ err: error }, `Could not ${name}`);
      }
    }
  }
}
