import type { Account, Claim, Entry, Hold, Meter } from '../generated/client.js';
import { type Book, type Draft, meterKey, type Payer } from '../holds/draft.js';
import { payerOf } from '../holds/placing.js';
import type { LedgerOperation } from './operation.js';
import { type Connection, queryModels } from './rows.js';

// Not prepared: a plan that was made while a table was small would go on scanning it.
const statements = {
  accounts: { text: 'SELECT * FROM accounts WHERE organization_id = ANY ($1)' },
  open: {
    text: 'INSERT INTO accounts (organization_id) SELECT unnest($1::text[]) ORDER BY 1 ON CONFLICT DO NOTHING',
  },
  lock: {
    text: 'SELECT * FROM accounts WHERE organization_id = ANY ($1) ORDER BY organization_id FOR UPDATE',
  },
  claims: { text: 'SELECT * FROM claims WHERE id = ANY ($1)' },
  holds: { text: 'SELECT * FROM holds WHERE id = ANY ($1)' },
  entries: {
    text: `SELECT entries.* FROM unnest($1::text[], $2::text[]) AS wanted (organization_id, id)
           JOIN entries USING (organization_id, id)`,
  },
  meters: {
    text: `SELECT meters.* FROM unnest($1::text[], $2::meter_kind[], $3::text[]) AS wanted (organization_id, kind, id)
           JOIN meters USING (organization_id, kind, id)`,
  },
};

export type Step = [draft: Draft, operation: LedgerOperation];

function toBook(account: Account): Book {
  return { account, meters: new Map(), holds: new Map(), readAt: performance.now() };
}

export async function readBooks(connection: Connection, organizationIds: string[]): Promise<Book[]> {
  return (await queryModels<Account>(connection, statements.accounts, [organizationIds])).map(toBook);
}

/** Opens the accounts that are new, and locks them all in a fixed order. */
export async function lockBooks(transaction: Connection, organizationIds: string[]): Promise<Book[]> {
  await queryModels(transaction, statements.open, [organizationIds]);
  return (await queryModels<Account>(transaction, statements.lock, [organizationIds])).map(toBook);
}

/**
 * Reads what these operations need and their books lack: for a plain call on a known account, nothing.
 * The reads share no snapshot. They need none, because the write checks each account's version.
 */
export async function readMissing(connection: Connection, steps: Step[], unknown: Step[]): Promise<void> {
  const claimed = await readClaims(connection, steps);
  await readHolds(connection, unknown);
  const ended = unknown.filter(([draft, { generationId }]) => !draft.book.holds.has(generationId));
  await readEntries(connection, [
    ...claimed,
    ...ended.map(([draft, { generationId }]): Wanted => [draft, generationId]),
  ]);
  await readMeters(connection, steps);
}

type Wanted = [draft: Draft, generationId: string];

/** Runs a look-up unless nothing is wanted, and files its rows by key. */
async function lookUp<Model>(
  connection: Connection,
  statement: { text: string },
  columns: string[][],
  keyOf: (model: Model) => string,
): Promise<Map<string, Model>> {
  const models = columns[0]?.length ? await queryModels<Model>(connection, statement, columns) : [];
  return new Map(models.map((model) => [keyOf(model), model]));
}

function inAccount({ organizationId, id }: { organizationId: string; id: string }): string {
  return `${organizationId} ${id}`;
}

async function readClaims(connection: Connection, steps: Step[]): Promise<Wanted[]> {
  const wanted = steps.flatMap(([draft, { claimId }]) => (claimId === null ? [] : [{ draft, claimId }]));
  const ids = wanted.map(({ claimId }) => claimId);
  const claims = await lookUp<Claim>(connection, statements.claims, [ids], ({ id }) => id);
  return wanted.flatMap(({ draft, claimId }): Wanted[] => {
    const claim = claims.get(claimId);
    if (!claim) return [];
    draft.claims.set(claimId, claim);
    return [[draft, claim.generationId]];
  });
}

async function readHolds(connection: Connection, steps: Step[]): Promise<void> {
  const ids = steps.map(([, { generationId }]) => generationId);
  const holds = await lookUp<Hold>(connection, statements.holds, [ids], inAccount);
  for (const [draft, { organizationId, generationId: id }] of steps) {
    const hold = holds.get(inAccount({ organizationId, id }));
    if (hold) draft.book.holds.set(id, hold);
  }
}

async function readEntries(connection: Connection, wanted: Wanted[]): Promise<void> {
  const columns = [wanted.map(([{ account }]) => account.organizationId), wanted.map(([, id]) => id)];
  const entries = await lookUp<Entry>(connection, statements.entries, columns, inAccount);
  for (const [draft, id] of wanted) {
    const entry = entries.get(inAccount({ organizationId: draft.account.organizationId, id }));
    if (entry) draft.entries.set(id, entry);
  }
}

async function readMeters(connection: Connection, steps: Step[]): Promise<void> {
  const wanted = new Map<string, Pick<Meter, 'organizationId' | 'kind' | 'id'> & { book: Book }>();
  const keyOf = ({ organizationId, kind, id }: Pick<Meter, 'organizationId' | 'kind' | 'id'>): string =>
    `${organizationId} ${meterKey(kind, id)}`;
  const want = (book: Book, kind: Meter['kind'], id: string): void => {
    if (book.meters.has(meterKey(kind, id))) return;
    const meter = { book, organizationId: book.account.organizationId, kind, id };
    wanted.set(keyOf(meter), meter);
  };
  for (const [{ book }, { generationId, request }] of steps) {
    const payer: Payer | undefined = book.holds.get(generationId) ?? (request && payerOf(request));
    if (!payer) continue;
    want(book, payer.spenderKind, payer.spenderId);
    want(book, 'project', payer.projectId);
  }

  const all = [...wanted.values()];
  const columns = (['organizationId', 'kind', 'id'] as const).map((field) =>
    all.map((meter) => meter[field]),
  );
  for (const [key, meter] of await lookUp<Meter>(connection, statements.meters, columns, keyOf)) {
    wanted.get(key)?.book.meters.set(meterKey(meter.kind, meter.id), meter);
  }
}
