import { Inject, Injectable } from '@nestjs/common';
import { decode, encode, unavailable } from '@toolbooth/bus';
import { Database } from '@toolbooth/database';
import { LOG, type Logger } from '@toolbooth/service';
import { Prisma } from '../prisma.js';
import type { Shelf } from './shelves.js';

const MAX_WRITES_PER_COMMIT = 100;
const MAX_BYTES_PER_COMMIT = 8 * 1024 * 1024;
const SWEEP_MS = 60_000;
const ROWS_PER_SWEEP = 5000;

interface Write {
  key: string;
  body: Uint8Array;
  expiresAt: Date;
  resolve(): void;
  reject(error: unknown): void;
}

/** Everything that the router keeps for a while. Writes that arrive during one commit share the next. */
@Injectable()
export class ResultStore {
  private readonly waiting: Write[] = [];
  private readonly sweeper = setInterval(() => void this.deleteExpired(), SWEEP_MS).unref();
  private committing = false;

  constructor(
    private readonly prisma: Prisma,
    private readonly database: Database,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  /** Ends once the value is durable. */
  put<Value>(shelf: Shelf<Value>, id: string, value: Value): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ ...rowOf(shelf, id, value), resolve, reject });
      if (this.committing) return;
      this.committing = true;
      setImmediate(() => void this.commitAll());
    });
  }

  /** Puts a value only if none is there. Of any number of racing replicas, one gets true. */
  async claim<Value>(shelf: Shelf<Value>, id: string, value: Value): Promise<boolean> {
    const { body, ...row } = rowOf(shelf, id, value);
    const data = { ...row, body: new Uint8Array(body) };
    const { count } = await this.prisma.storedResult
      .createMany({ data, skipDuplicates: true })
      .catch(this.refuse);
    return count === 1;
  }

  async get<Value>(shelf: Shelf<Value>, id: string): Promise<Value | undefined> {
    const { rows } = await this.database.pool
      .query<{ body: Buffer }>({
        name: 'read a stored result',
        text: 'SELECT body FROM stored_results WHERE key = $1 AND expires_at > now()',
        values: [keyOf(shelf, id)],
      })
      .catch(this.refuse);
    return rows[0] && (decode(rows[0].body) as Value);
  }

  async deleteExpired(): Promise<void> {
    try {
      let deleted: number;
      do {
        deleted = await this.prisma.$executeRaw`
          DELETE FROM stored_results WHERE key IN (
            SELECT key FROM stored_results WHERE expires_at <= now() LIMIT ${ROWS_PER_SWEEP} FOR UPDATE SKIP LOCKED
          )`;
      } while (deleted === ROWS_PER_SWEEP);
    } catch (error) {
      this.log.warn({ err: error }, 'Expired results could not be deleted');
    }
  }

  onModuleDestroy(): void {
    clearInterval(this.sweeper);
  }

  private async commitAll(): Promise<void> {
    while (this.waiting.length > 0) {
      const writes = this.takeWrites();
      try {
        await this.commit(writes).catch(this.refuse);
        for (const write of writes) write.resolve();
      } catch (error) {
        for (const write of writes) write.reject(error);
      }
    }
    this.committing = false;
  }

  private takeWrites(): Write[] {
    let bytes = 0;
    const firstLeft = this.waiting.findIndex(
      ({ body }, index) =>
        index === MAX_WRITES_PER_COMMIT || ((bytes += body.length) > MAX_BYTES_PER_COMMIT && index > 0),
    );
    return this.waiting.splice(0, firstLeft === -1 ? this.waiting.length : firstLeft);
  }

  private async commit(writes: Write[]): Promise<void> {
    // One statement may touch a row once, and a fixed order keeps replicas from deadlocking.
    const rows = [...new Map(writes.map((write) => [write.key, write])).values()].sort((one, other) =>
      one.key < other.key ? -1 : 1,
    );
    // A parameter for each body travels as bytes, where an array would travel as hexadecimal text.
    const placeholders = rows.map((_, index) => `($${index * 3 + 1}, $${index * 3 + 2}, $${index * 3 + 3})`);
    await this.database.pool.query({
      name: `store ${rows.length} results`,
      text: `INSERT INTO stored_results (key, body, expires_at) VALUES ${placeholders.join(', ')}
             ON CONFLICT (key) DO UPDATE SET body = excluded.body, expires_at = excluded.expires_at`,
      values: rows.flatMap(({ key, body, expiresAt }) => [key, body, expiresAt]),
    });
  }

  private readonly refuse = (error: unknown): never => {
    this.log.warn({ err: error }, 'The result store failed');
    throw unavailable();
  };
}

function keyOf({ name }: Shelf<unknown>, id: string): string {
  return `${name}:${id}`;
}

function rowOf<Value>(
  shelf: Shelf<Value>,
  id: string,
  value: Value,
): Pick<Write, 'key' | 'body' | 'expiresAt'> {
  return { key: keyOf(shelf, id), body: encode(value), expiresAt: new Date(Date.now() + shelf.lifetimeMs) };
}
