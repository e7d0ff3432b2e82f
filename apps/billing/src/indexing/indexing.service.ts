import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '@toolbooth/database';
import { Batcher, Scheduler } from '@toolbooth/service';
import { indexSome } from './indexing.repository.js';

const INTERVAL_MS = 2000;
/** Only indexing the history from before an upgrade takes longer, and the next round continues it. */
const MAX_ROUND_MS = 2000;
const MAX_WAITING_READERS = 10_000;

/** Puts committed records in the activity feed and in the totals by user and tag, off the path of a call. */
@Injectable()
export class IndexingService implements OnApplicationBootstrap {
  /** Readers who ask during one round share the next, so that they take one connection between them. */
  private readonly rounds = new Batcher<null>({
    write: () => this.index(),
    maxItems: MAX_WAITING_READERS,
    maxWaiting: MAX_WAITING_READERS,
  });

  constructor(
    private readonly database: Database,
    private readonly scheduler: Scheduler,
  ) {}

  onApplicationBootstrap(): void {
    this.scheduler.every('index records', INTERVAL_MS, () => this.catchUp());
  }

  /** Await this before a read, so that it finds every call that has been answered. */
  catchUp(): Promise<void> {
    return this.rounds.add(null);
  }

  private async index(): Promise<void> {
    const deadline = performance.now() + MAX_ROUND_MS;
    while ((await indexSome(this.database)) && performance.now() < deadline);
  }
}
