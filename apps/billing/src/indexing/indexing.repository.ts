import type { Database } from '@toolbooth/database';

const RECORDS_PER_ROUND = 5000;

/** Tells whether more are waiting. */
export async function indexSome({ pool }: Database): Promise<boolean> {
  const { rows } = await pool.query<{ more: boolean }>('SELECT index_records($1) AS more', [
    RECORDS_PER_ROUND,
  ]);
  return rows[0]?.more === true;
}
