import type { Transaction } from '../storage/prisma.js';
import { unexpired } from '../time.js';

/** Makes the parents' new children take turns, so that they cannot pass the quota together. */
export async function lockParents(transaction: Transaction, parentIds: string[]): Promise<void> {
  await transaction.$executeRaw`
    SELECT pg_advisory_xact_lock(lock) FROM (
      SELECT hashtext('children of ' || id) AS lock FROM unnest(${parentIds}::text[]) AS id ORDER BY 1
    ) AS locks`;
}

/** So that the quota bounds a key's rows too, however short its children's lives are. */
export async function deleteExpiredChildren(transaction: Transaction, parentIds: string[]): Promise<void> {
  await transaction.$executeRaw`
    DELETE FROM child_keys WHERE id = ANY (ARRAY(
      SELECT id FROM child_keys WHERE parent_id = ANY (${parentIds}) AND expires_at <= ${new Date()}
      FOR UPDATE SKIP LOCKED))`;
}

/** By parent. One that has none is left out. */
export async function countLiveChildren(
  { childKey }: Transaction,
  parentIds: string[],
): Promise<Map<string, number>> {
  const where = { parentId: { in: parentIds }, ...unexpired() };
  const groups = await childKey.groupBy({ by: 'parentId', where, _count: true });
  return new Map(groups.map(({ parentId, _count }) => [parentId, _count]));
}

export async function deleteChildrenOfEndUser(transaction: Transaction, email: string): Promise<void> {
  await transaction.$executeRaw`DELETE FROM child_keys WHERE lower(end_user) = ${email}`;
}
