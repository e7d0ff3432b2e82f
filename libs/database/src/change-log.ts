import type { Changes } from '@toolbooth/contracts';
import type { Database } from './database.js';

const CHANGES_KEPT = 10_000;

interface Transaction {
  $executeRaw(query: TemplateStringsArray, ...values: unknown[]): Promise<number>;
}

/**
 * The numbered changes that other replicas' caches follow. The owner's Prisma schema declares the table:
 * `model Change { number BigInt @id; topic String; @@map("changes") }`.
 */
export class ChangeLog {
  constructor(private readonly database: Database) {}

  /** Call this last in the transaction that makes the change. The lock keeps numbers in commit order. */
  async record(transaction: Transaction, topic: string): Promise<void> {
    await transaction.$executeRaw`LOCK TABLE changes IN SHARE ROW EXCLUSIVE MODE`;
    await transaction.$executeRaw`
      WITH added AS (
        INSERT INTO changes (number, topic) SELECT coalesce(max(number), 0) + 1, ${topic} FROM changes RETURNING number
      )
      DELETE FROM changes WHERE number <= (SELECT number FROM added) - ${CHANGES_KEPT}`;
  }

  async readChanges(after: number | undefined): Promise<Changes> {
    const { rows } = await this.database.pool.query<{ number: bigint; topic: string }>(
      `SELECT number, topic FROM changes
       WHERE number > $1 OR number = (SELECT max(number) FROM changes) ORDER BY number`,
      [after ?? Number.MAX_SAFE_INTEGER],
    );
    const upTo = Number(rows.at(-1)?.number ?? 0);
    const unseen = rows.filter(({ number }) => after !== undefined && number > after);
    return { after: upTo - unseen.length, upTo, topics: [...new Set(unseen.map(({ topic }) => topic))] };
  }
}
