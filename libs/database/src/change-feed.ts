import type { OnApplicationBootstrap } from '@nestjs/common';
import type { Bus } from '@toolbooth/bus';
import { type BusEvent, type Changes, EVERY_TOPIC } from '@toolbooth/contracts';
import type { Logger, Scheduler } from '@toolbooth/service';
import type { Database } from './database.js';
import { execute, type Transaction } from './transaction.js';

const HEARTBEAT_MS = 250;
const CHANGES_KEPT = 10_000;
const MAX_TOPICS_PER_MESSAGE = 1000;

/**
 * Numbers a service's changes and publishes them, for every `FollowedCache` of its data.
 * The owner's Prisma schema declares the table: `model Change { number BigInt @id; topic String; @@map("changes") }`.
 */
export class ChangeFeed implements OnApplicationBootstrap {
  private upTo: number | undefined;
  private isFailing = false;

  constructor(
    private readonly event: BusEvent<Changes>,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly scheduler: Scheduler,
    private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.scheduler.every('publish changes', HEARTBEAT_MS, () => this.publish());
  }

  /**
   * Runs `work` in a transaction, and publishes the change before it returns. `topic` names what changed, such as
   * a project's id: followers drop every cached entry that lists it among its `topics`.
   */
  async commit<Client extends Transaction, Result>(
    prisma: {
      $transaction(work: (transaction: Client) => Promise<NoInfer<Result>>): Promise<NoInfer<Result>>;
    },
    topic: string,
    work: (transaction: Client) => Promise<Result>,
  ): Promise<Result> {
    const result = await prisma.$transaction(async (transaction) => {
      const outcome = await work(transaction);
      await this.record(transaction, [topic]);
      return outcome;
    });
    await this.publish();
    return result;
  }

  /** Call this last in the transaction that makes the change. The lock keeps numbers in commit order. */
  async record(transaction: Transaction, topics: string[]): Promise<void> {
    if (topics.length === 0) return;
    await execute(transaction, 'LOCK TABLE changes IN SHARE ROW EXCLUSIVE MODE');
    await execute(
      transaction,
      `WITH added AS (
         INSERT INTO changes (number, topic)
         SELECT (SELECT coalesce(max(number), 0) FROM changes) + place, topic
         FROM unnest($1::text[]) WITH ORDINALITY AS given (topic, place)
         RETURNING number
       )
       DELETE FROM changes WHERE number <= (SELECT max(number) FROM added) - ${CHANGES_KEPT}`,
      [topics],
    );
  }

  /** Never rejects: with no heartbeat, followers stop trusting their caches. */
  async publish(): Promise<void> {
    try {
      const changes = await this.readAfter(this.upTo);
      this.upTo = changes.upTo;
      this.bus.publish(this.event, changes);
      this.isFailing = false;
    } catch (error) {
      if (!this.isFailing) this.log.warn({ err: error }, 'Could not publish changes, so caches are bypassed');
      this.isFailing = true;
    }
  }

  private async readAfter(after: number | undefined): Promise<Changes> {
    const { rows } = await this.database.pool.query<{ number: bigint; topic: string }>(
      `SELECT number, topic FROM changes
       WHERE number > $1 OR number = (SELECT max(number) FROM changes) ORDER BY number`,
      [after ?? Number.MAX_SAFE_INTEGER],
    );
    const upTo = Number(rows.at(-1)?.number ?? 0);
    const unseen = rows.filter(({ number }) => after !== undefined && number > after);
    const topics = [...new Set(unseen.map(({ topic }) => topic))];
    return {
      after: upTo - unseen.length,
      upTo,
      topics: topics.length > MAX_TOPICS_PER_MESSAGE ? [EVERY_TOPIC] : topics,
    };
  }
}
