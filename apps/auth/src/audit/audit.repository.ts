import { type Database, takeLock } from '@toolbooth/database';

const ENTRIES_PER_ROUND = 10_000;

/**
 * Gives the next positions to the entries that have none. It runs one at a time and sees only what has committed,
 * so a position never appears behind one that was read, as an id or a sequence's number can.
 */
export async function assignPositions(database: Database): Promise<void> {
  let assigned: number | null;
  do {
    assigned = await database.transaction(async (transaction) => {
      await takeLock(transaction, 'auth: audit positions');
      const { rowCount } = await transaction.query(
        `UPDATE audit_log SET position = (SELECT coalesce(max(position), 0) FROM audit_log) + next.place
         FROM (
           SELECT id, row_number() OVER (ORDER BY id) AS place FROM audit_log
           WHERE position IS NULL ORDER BY id LIMIT ${ENTRIES_PER_ROUND}
         ) AS next
         WHERE audit_log.id = next.id`,
      );
      return rowCount;
    });
  } while (assigned === ENTRIES_PER_ROUND);
}
