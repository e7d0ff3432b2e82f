import { PrismaPg } from '@prisma/adapter-pg';
import { type Logger, StartupError } from '@toolbooth/service';
import pg from 'pg';
import { migrate } from './migrate.js';

export interface DatabaseOptions {
  url: string;
  /** The Postgres schema that this service owns. Unqualified names mean tables in it. */
  schema: string;
  /** A folder of `<number>_<name>/migration.sql`. */
  migrations: URL;
  poolSize: number;
  log: Logger;
}

const CONNECT_TIMEOUT_MS = 5000;
const KEEP_IDLE_MS = 5 * 60_000;
/** A replica that freezes in a transaction must not keep its locks from the others. */
const IDLE_IN_TRANSACTION_MS = 5000;

/** One service's share of Postgres. In plain queries, `bigint` columns arrive as bigints. */
export class Database {
  private constructor(
    readonly pool: pg.Pool,
    readonly schema: string,
  ) {}

  /** Connects, and brings the schema up to date. */
  static async open({ url, schema, migrations, poolSize, log }: DatabaseOptions): Promise<Database> {
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, BigInt);
    const pool = new pg.Pool({
      connectionString: url,
      application_name: `toolbooth-${schema}`,
      options: `-c search_path=${schema} -c synchronous_commit=on -c timezone=UTC -c idle_in_transaction_session_timeout=${IDLE_IN_TRANSACTION_MS}`,
      max: poolSize,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      // A new connection has to sign in and plan every statement again.
      idleTimeoutMillis: KEEP_IDLE_MS,
      types,
    });
    // Without listeners, a connection that dies between queries would end the process.
    pool.on('error', (error) => log.warn({ err: error }, 'Lost an idle connection to Postgres'));
    pool.on('connect', (client) => client.on('error', () => undefined));

    const database = new Database(pool, schema);
    try {
      await database.ping().catch((error: unknown) => {
        throw new StartupError(`DATABASE_URL: cannot connect (${(error as Error).message || 'refused'})`);
      });
      await migrate(database, migrations);
    } catch (error) {
      await pool.end();
      throw error;
    }
    return database;
  }

  /** For the service's `PrismaClient`, which then shares this pool. */
  prismaAdapter(): PrismaPg {
    return new PrismaPg(this.pool, { schema: this.schema });
  }

  async ping(): Promise<void> {
    await this.pool.query('SELECT 1');
  }

  async transaction<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    let broken = false;
    try {
      await client.query('BEGIN');
      const result = await work(client);
      await client.query('COMMIT');
      return result;
    } catch (error) {
      await client.query('ROLLBACK').catch(() => (broken = true));
      throw error;
    } finally {
      client.release(broken);
    }
  }

  /** Named for Nest, which calls it after every other shutdown hook. */
  async onApplicationShutdown(): Promise<void> {
    await this.pool.end();
  }
}
