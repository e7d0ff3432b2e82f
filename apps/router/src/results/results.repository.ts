import { Injectable } from '@nestjs/common';
import type { ErasedOwner, Owner } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import type { Quota } from './collections.js';

const ROWS_PER_DELETE = 1000;
const ERASE_TIMEOUT_MS = 30 * 60_000;
const COLUMNS = ['key', 'body', 'expires_at', 'organization_id', 'user_id'];

export interface ResultRow extends Owner {
  key: string;
  body: Uint8Array;
  expiresAt: Date;
}

interface FoundRow {
  bytes: number;
  body: Buffer | null;
}

export interface UsageRow {
  organizationId: string;
  quota: Quota;
  expiresAt: Date;
  bytes: number;
}

@Injectable()
export class ResultsRepository {
  constructor(private readonly database: Database) {}

  /** A body above `maxBytes` is left out. */
  async find(key: string, maxBytes?: number): Promise<FoundRow | undefined> {
    const { rows } = await this.database.pool.query<FoundRow>({
      name: 'read a stored result',
      text: `SELECT length(body) AS bytes, CASE WHEN length(body) > $2 THEN NULL ELSE body END AS body
             FROM stored_results WHERE key = $1 AND expires_at > now()`,
      values: [key, maxBytes],
    });
    return rows[0];
  }

  async insertIfAbsent(row: ResultRow): Promise<boolean> {
    const { rowCount } = await this.database.pool.query(
      `${insertOf(1)} ON CONFLICT DO NOTHING`,
      valuesOf(row),
    );
    return rowCount === 1;
  }

  async upsert(writes: ResultRow[]): Promise<void> {
    // One statement may touch a row once, and a fixed order keeps replicas from deadlocking.
    const rows = [...new Map(writes.map((row) => [row.key, row])).values()].sort((one, other) =>
      one.key < other.key ? -1 : 1,
    );
    await this.database.pool.query({
      name: `store ${rows.length} results`,
      text: `${insertOf(rows.length)} ON CONFLICT (key) DO UPDATE SET body = excluded.body,
             expires_at = excluded.expires_at, organization_id = excluded.organization_id, user_id = excluded.user_id`,
      values: rows.flatMap(valuesOf),
    });
  }

  async deleteExpired(): Promise<void> {
    const { pool } = this.database;
    const deleteSome = `DELETE FROM stored_results WHERE key IN (
      SELECT key FROM stored_results WHERE expires_at <= now() LIMIT $1 FOR UPDATE SKIP LOCKED)`;
    await pool.query('DELETE FROM storage_usage WHERE expires_at <= now()');
    while ((await pool.query(deleteSome, [ROWS_PER_DELETE])).rowCount === ROWS_PER_DELETE);
  }

  /** It reads the whole table, since an index on the owner would cost every write. */
  async deleteOwnedBy(owner: ErasedOwner): Promise<void> {
    const [column, id] =
      'userId' in owner ? ['user_id', owner.userId] : ['organization_id', owner.organizationId];
    await this.database.transaction(
      (transaction) => transaction.query(`DELETE FROM stored_results WHERE ${column} = $1`, [id]),
      { timeoutMs: ERASE_TIMEOUT_MS },
    );
  }

  async *unownedKeys(pageSize: number): AsyncGenerator<string[]> {
    const select =
      'SELECT key FROM stored_results WHERE organization_id IS NULL AND key > $1 ORDER BY key LIMIT $2';
    for (let after: string | undefined = ''; after !== undefined;) {
      const values: unknown[] = [after, pageSize];
      const { rows } = await this.database.transaction(
        (transaction) => transaction.query<{ key: string }>(select, values),
        { timeoutMs: ERASE_TIMEOUT_MS },
      );
      if (rows.length > 0) yield rows.map(({ key }) => key);
      after = rows[pageSize - 1]?.key;
    }
  }

  async deleteUnowned(keys: string[]): Promise<void> {
    await this.database.pool.query(
      'DELETE FROM stored_results WHERE key = ANY ($1) AND organization_id IS NULL',
      [keys],
    );
  }

  async addUsage(rows: UsageRow[]): Promise<void> {
    await this.database.pool.query(
      `INSERT INTO storage_usage (organization_id, quota, expires_at, bytes)
       SELECT * FROM json_to_recordset($1) AS added ("organizationId" text, quota text, "expiresAt" timestamptz, bytes bigint)
       ORDER BY 1, 2, 3
       ON CONFLICT (organization_id, quota, expires_at) DO UPDATE SET bytes = storage_usage.bytes + excluded.bytes`,
      [JSON.stringify(rows)],
    );
  }

  async sumUsage(organizationIds: string[]): Promise<Omit<UsageRow, 'expiresAt'>[]> {
    const { rows } = await this.database.pool.query<UsageRow>(
      `SELECT organization_id AS "organizationId", quota, sum(bytes)::float8 AS bytes FROM storage_usage
       WHERE organization_id = ANY($1) AND expires_at > now() GROUP BY 1, 2`,
      [organizationIds],
    );
    return rows;
  }
}

/** A parameter for each body travels as bytes, where an array would travel as hexadecimal text. */
function insertOf(rowCount: number): string {
  const tuples = Array.from({ length: rowCount }, (_, row) =>
    COLUMNS.map((_name, column) => `$${row * COLUMNS.length + column + 1}`),
  );
  return `INSERT INTO stored_results (${COLUMNS.join()}) VALUES (${tuples.join('), (')})`;
}

function valuesOf({ key, body, expiresAt, organizationId, userId }: ResultRow): unknown[] {
  return [key, body, expiresAt, organizationId, userId];
}
