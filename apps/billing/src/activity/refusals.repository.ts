import type { Database } from '@toolbooth/database';
import type { Refusal } from '../generated/client.js';
import { toRowsJson } from '../rows.js';

const columns = `organization_id, id, count, project_id, spender_kind, spender_id, user_id, tool, source, end_user,
  tags, error, child_id`;

/** Skips a call that got a hold, since the ledger has its record. Routers of 0.1 do not say which did. */
export async function insertRefusals({ pool }: Database, refusals: Refusal[]): Promise<void> {
  await pool.query(
    `WITH inserted AS (
       INSERT INTO refusals (${columns})
       SELECT ${columns} FROM json_populate_recordset(NULL::refusals, $1) AS refused
       WHERE NOT EXISTS (SELECT FROM holds WHERE id = refused.id OFFSET 0)
         AND NOT EXISTS (SELECT FROM entries WHERE organization_id = refused.organization_id AND id = refused.id OFFSET 0)
       ON CONFLICT DO NOTHING RETURNING organization_id, id
     )
     INSERT INTO unindexed_records (first_id, organization_id, ids)
     SELECT min(id), organization_id, array_agg(id) FROM inserted GROUP BY organization_id`,
    [toRowsJson(refusals)],
  );
}
