import { Injectable } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { LRUCache } from 'lru-cache';
import pg from 'pg';
import { Clock } from '../clock.js';
import { type Book, Draft } from '../holds/draft.js';
import { LedgerWatch } from './ledger-watch.js';
import type { LedgerOperation } from './operation.js';
import { lockBooks, readBooks, readMissing, type Step } from './reading.js';
import { type Connection, queryModels } from './rows.js';
import { encodeDrafts, writeDrafts } from './writing.js';

/** Accounts, meters and holds together: about 100 MB at most. */
const ROWS_REMEMBERED = 150_000;
/** A book is then read anew, without the meters of keys that are no longer used. */
const BOOK_LIFETIME_MS = 120_000;
/** Data exceptions, broken constraints, and values past a limit. */
const BAD_DATA = /^(22|23|54)/;

export type Outcome = { answer: unknown } | { refusal: ToolboothError };

/** Why a batch has no outcomes. Only `unknown` may have been written. */
export class CommitFailure extends Error {
  constructor(
    readonly kind: 'bad_operation' | 'unavailable' | 'unknown',
    cause: unknown,
  ) {
    super(`A commit failed (${kind})`, { cause });
  }
}

interface Decided {
  drafts: Draft[];
  outcomes: Outcome[];
  encoded: unknown[];
}

/**
 * Decides and writes one batch. It first trusts what it remembers of each account, which takes one round trip.
 * If that turns out stale, it locks the accounts, reads again and decides again.
 */
@Injectable()
export class Committer {
  private readonly books = new LRUCache<string, Book>({
    maxSize: ROWS_REMEMBERED,
    ttl: BOOK_LIFETIME_MS,
    sizeCalculation: ({ meters, holds }) => 1 + meters.size + holds.size,
  });

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly watch: LedgerWatch,
  ) {}

  async commit(operations: LedgerOperation[]): Promise<Outcome[]> {
    const organizationIds = [...new Set(operations.map(({ organizationId }) => organizationId))];
    const startedAt = performance.now();
    let client: pg.PoolClient | undefined;
    try {
      client = await this.database.pool.connect();
      const { drafts, outcomes } =
        (await this.commitFromMemory(client, organizationIds, operations)) ??
        (await this.commitUnderLock(client, organizationIds, operations));
      client.release();
      for (const { book, account } of drafts) {
        account.version++;
        this.books.set(account.organizationId, book, { start: book.readAt });
      }
      this.watch.committed(drafts, performance.now() - startedAt);
      return outcomes;
    } catch (error) {
      // Closing the connection also rolls back, whatever state it is in.
      client?.release(true);
      this.watch.failed();
      if (error instanceof CommitFailure) throw error;
      const isBadData = error instanceof pg.DatabaseError && BAD_DATA.test(error.code ?? '');
      throw new CommitFailure(isBadData ? 'bad_operation' : 'unavailable', error);
    }
  }

  private async commitFromMemory(
    connection: Connection,
    organizationIds: string[],
    operations: LedgerOperation[],
  ): Promise<Decided | undefined> {
    const books: Book[] = [];
    const forgotten: string[] = [];
    for (const id of organizationIds) {
      const book = this.books.get(id);
      // Deciding changes a book, so it is remembered again only once those changes are committed.
      this.books.delete(id);
      if (book) books.push(book);
      else forgotten.push(id);
    }
    if (forgotten.length > 0) books.push(...(await readBooks(connection, forgotten)));
    if (books.length < organizationIds.length) return undefined;

    const decided = await this.decide(connection, books, operations, ({ request }) => request?.step === 1);
    return (await committing(writeDrafts(connection, decided.encoded))) ? decided : undefined;
  }

  private async commitUnderLock(
    connection: Connection,
    organizationIds: string[],
    operations: LedgerOperation[],
  ): Promise<Decided> {
    await queryModels(connection, { text: 'BEGIN' }, []);
    const books = await lockBooks(connection, organizationIds);
    const decided = await this.decide(connection, books, operations, () => false);
    if (!(await writeDrafts(connection, decided.encoded))) throw new Error('A locked account changed');
    await committing(queryModels(connection, { text: 'COMMIT' }, []));
    return decided;
  }

  private async decide(
    connection: Connection,
    books: Book[],
    operations: LedgerOperation[],
    isLikelyNew: (operation: LedgerOperation) => boolean,
  ): Promise<Decided> {
    const now = this.clock.now();
    const draftOf = new Map(books.map((book) => [book.account.organizationId, new Draft(book, now)]));
    const steps: Step[] = [];
    const unknown: Step[] = [];
    const assumedNew: LedgerOperation[] = [];
    for (const operation of operations) {
      const draft = draftOf.get(operation.organizationId);
      if (!draft)
        throw new CommitFailure('bad_operation', new Error('An organization’s id cannot be stored'));
      steps.push([draft, operation]);
      if (draft.book.holds.has(operation.generationId)) continue;
      if (isLikelyNew(operation)) assumedNew.push(operation);
      else unknown.push([draft, operation]);
    }
    await readMissing(connection, steps, unknown);

    const drafts = [...draftOf.values()];
    const outcomes = steps.map(outcomeOf);
    return { drafts, outcomes, encoded: encodeDrafts(drafts, assumedNew) };
  }
}

function outcomeOf([draft, operation]: Step): Outcome {
  try {
    return { answer: operation.decide(draft) };
  } catch (error) {
    if (error instanceof ToolboothError) return { refusal: error };
    throw new CommitFailure('bad_operation', error);
  }
}

/** Postgres may have committed, unless it says that it refused. Classes 08 and 57 are a session that is ending. */
async function committing<Result>(statement: Promise<Result>): Promise<Result> {
  try {
    return await statement;
  } catch (error) {
    const wasRefused = error instanceof pg.DatabaseError && !/^(08|57|58|XX)/.test(error.code ?? '08');
    throw wasRefused ? error : new CommitFailure('unknown', error);
  }
}
