import type { OnApplicationShutdown } from '@nestjs/common';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { type Connection, STATEMENT_TIMEOUT_MS } from './connection.js';
import { openPool, type PoolOptions } from './pool.js';

interface TransactionOptions {
  /** For work whose statements may take longer than the usual 7 s. */
  timeoutMs?: number;
}

/** One service's share of Postgres. */
export class Database implements OnApplicationShutdown, AsyncDisposable {
  private constructor(
    readonly pool: pg.Pool,
    readonly schema: string,
  ) {}

  static async open(options: PoolOptions): Promise<Database> {
    return new Database(await openPool(options), options.schema);
  }

  /** For the service's `PrismaClient`, which then shares this pool. */
  prismaAdapter(): PrismaPg {
    return new PrismaPg(this.pool, { schema: this.schema });
  }

  /** For a library that expects the driver's default types, in which a `bigint` column is a string. */
  queryForLibrary(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    return this.pool.query({ text, values, types: pg.types });
  }

  /** Rejects unless Postgres answers and takes writes. */
  async ping(): Promise<void> {
    const connection = await this.connect();
    try {
      await connection.checkWritable();
    } finally {
      connection.release();
    }
  }

  async transaction<Result>(
    work: (client: pg.PoolClient) => Promise<Result>,
    { timeoutMs }: TransactionOptions = {},
  ): Promise<Result> {
    const connection = await this.connect();
    let isBroken = false;
    try {
      await connection.query(timeoutMs ? `BEGIN; SET LOCAL statement_timeout = ${timeoutMs}` : 'BEGIN');
      if (timeoutMs) connection.expectAnswersWithin(timeoutMs);
      const result = await work(connection);
      await connection.query('COMMIT');
      return result;
    } catch (error) {
      await connection.query('ROLLBACK').catch(() => (isBroken = true));
      throw error;
    } finally {
      if (timeoutMs) connection.expectAnswersWithin(STATEMENT_TIMEOUT_MS);
      connection.release(isBroken);
    }
  }

  /** Nest calls this after every other shutdown hook. */
  onApplicationShutdown(): Promise<void> {
    return this.pool.end();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.pool.end();
  }

  private async connect(): Promise<Connection & pg.PoolClient> {
    return (await this.pool.connect()) as Connection & pg.PoolClient;
  }
}
