import type { Database } from '@toolbooth/database';

export type CredentialTable = 'api_keys' | 'management_tokens' | 'trusts';

export async function markUsed({ pool }: Database, table: CredentialTable, ids: string[]): Promise<void> {
  await pool.query(
    `UPDATE ${table} SET last_used_at = now()
     WHERE id IN (SELECT id FROM ${table} WHERE id = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED)`,
    [ids],
  );
}
