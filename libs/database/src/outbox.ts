import type { Database } from './database.js';

const ROWS_PER_ROUND = 200;
const ACKNOWLEDGE_TIMEOUT_MS = 3000;

interface OutboxOptions<Row> {
  /** It has `id`, `created_ms` and `send_at_ms`. The owner inserts rows in the transaction of its change. */
  table: string;
  /** Resolves once the receiver has the row, which arrives with its column names. A row may be sent twice. */
  send(row: Row, deadline: number): Promise<unknown>;
  maxPauseMs: number;
  /**
   * Keeps every row for this long, acknowledged or not, so that its id cannot be recorded again.
   * Without it, a row is deleted when it is acknowledged, and never before.
   */
  lifetimeMs?: number;
}

/** Sends a table's rows until each is acknowledged. Replicas share the work. */
export class Outbox<Row extends { id: string }> {
  constructor(
    private readonly database: Database,
    private readonly options: OutboxOptions<Row>,
  ) {}

  /** Schedule this. If a row cannot be sent, it rejects with the cause once the others are done. */
  async sendDue(now: number = Date.now()): Promise<void> {
    const { table, lifetimeMs } = this.options;
    if (lifetimeMs)
      await this.database.pool.query(`DELETE FROM ${table} WHERE created_ms <= $1`, [now - lifetimeMs]);
    let rows: Row[];
    do {
      rows = await this.claimDue(now);
      await this.send(rows);
    } while (rows.length === ROWS_PER_ROUND);
  }

  /** Puts off each row by its age, so that the pauses between attempts double. */
  private async claimDue(now: number): Promise<Row[]> {
    const { table, maxPauseMs } = this.options;
    const { rows } = await this.database.pool.query<Row>(
      `WITH claimed AS (
         UPDATE ${table} SET send_at_ms = $1 + least(greatest($1 - created_ms, $2), $3)
         WHERE id IN (SELECT id FROM ${table} WHERE send_at_ms <= $1
                      ORDER BY send_at_ms LIMIT ${ROWS_PER_ROUND} FOR UPDATE SKIP LOCKED)
         RETURNING *
       )
       SELECT * FROM claimed ORDER BY created_ms, id`,
      [now, ACKNOWLEDGE_TIMEOUT_MS, maxPauseMs],
    );
    return rows;
  }

  private async send(rows: Row[]): Promise<void> {
    const { table, lifetimeMs } = this.options;
    const deadline = Date.now() + ACKNOWLEDGE_TIMEOUT_MS;
    const outcomes = await Promise.allSettled(rows.map(async (row) => this.options.send(row, deadline)));
    const acknowledged = rows.filter((_, index) => outcomes[index]?.status === 'fulfilled');
    if (acknowledged.length > 0) {
      const finish = lifetimeMs ? `UPDATE ${table} SET send_at_ms = NULL` : `DELETE FROM ${table}`;
      await this.database.pool.query(`${finish} WHERE id = ANY ($1)`, [acknowledged.map(({ id }) => id)]);
    }
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }
}
