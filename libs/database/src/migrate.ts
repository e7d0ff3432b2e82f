import { readdir, readFile } from 'node:fs/promises';
import type pg from 'pg';

export const HISTORY_TABLE = 'applied_migrations';

interface Migratable {
  schema: string;
  transaction<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result>;
}

/** Applies the migrations that are new, all or none. Replicas that start together take turns. */
export async function migrate(database: Migratable, folder: URL): Promise<void> {
  const names = (await readdir(folder)).filter((name) => /^\d+_/.test(name)).sort();
  const scripts = await Promise.all(
    names.map((name) => readFile(new URL(`${name}/migration.sql`, folder), 'utf8')),
  );

  await database.transaction(async (client) => {
    await client.query('SET LOCAL idle_in_transaction_session_timeout = 0');
    await client.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`migrate ${database.schema}`]);
    await client.query(`CREATE SCHEMA IF NOT EXISTS ${client.escapeIdentifier(database.schema)}`);
    await client.query(
      `CREATE TABLE IF NOT EXISTS ${HISTORY_TABLE} (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`,
    );
    for (const [index, script] of scripts.entries()) {
      const added = await client.query(
        `INSERT INTO ${HISTORY_TABLE} (name) VALUES ($1) ON CONFLICT DO NOTHING`,
        [names[index]],
      );
      if (added.rowCount === 1) await client.query(script);
    }
  });
}
