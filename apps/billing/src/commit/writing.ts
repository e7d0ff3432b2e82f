import type { Draft } from '../holds/draft.js';
import type { LedgerOperation } from './operation.js';
import { type Connection, queryModels, toRowsJson } from './rows.js';

const statement = {
  name: 'write drafts',
  text: 'SELECT write_drafts($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) AS written',
};

/** The arguments of `write_drafts`, which the migration defines. */
export function encodeDrafts(drafts: Draft[], assumedNew: LedgerOperation[]): unknown[] {
  const rows = (of: (draft: Draft) => Iterable<object>): string | null =>
    toRowsJson(drafts.flatMap((draft) => [...of(draft)]));
  return [
    drafts.map(({ account }) => account.organizationId),
    drafts.map(({ account }) => account.version),
    assumedNew.map(({ organizationId }) => organizationId),
    assumedNew.map(({ generationId }) => generationId),
    rows(({ account }) => [account]),
    rows(({ touchedMeters }) => touchedMeters),
    drafts.flatMap(({ endedHolds }) => endedHolds.map(({ id }) => id)),
    rows(({ newHolds }) => newHolds),
    rows(({ freedClaims }) => freedClaims),
    rows(({ newClaims }) => newClaims),
    rows(({ newEntries }) => newEntries),
    rows(({ notices }) => notices),
  ];
}

/** Writes all in one statement, or nothing if an account has changed or a generation is not new after all. */
export async function writeDrafts(connection: Connection, encoded: unknown[]): Promise<boolean> {
  const [result] = await queryModels<{ written: boolean }>(connection, statement, encoded);
  return result?.written === true;
}
