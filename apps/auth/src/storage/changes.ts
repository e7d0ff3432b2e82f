import { Injectable } from '@nestjs/common';
import { Bus, ChangeFeed } from '@toolbooth/bus';
import { callerChanges } from '@toolbooth/contracts';
import { ChangeLog, Database } from '@toolbooth/database';
import { Prisma, type Transaction } from './prisma.js';

/** Makes the changes that cached callers must hear of. A topic is the id of whatever changed. */
@Injectable()
export class Changes {
  private readonly log: ChangeLog;
  private readonly feed: ChangeFeed;

  constructor(
    bus: Bus,
    database: Database,
    private readonly prisma: Prisma,
  ) {
    this.log = new ChangeLog(database);
    this.feed = new ChangeFeed(bus, callerChanges, this.log);
  }

  async commit<Result>(topic: string, work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const result = await this.prisma.$transaction(async (transaction) => {
      const outcome = await work(transaction);
      await this.log.record(transaction, topic);
      return outcome;
    });
    await this.feed.beat();
    return result;
  }

  onModuleDestroy(): void {
    this.feed.onModuleDestroy();
  }
}
