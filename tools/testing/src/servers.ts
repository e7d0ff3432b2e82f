import { randomBytes } from 'node:crypto';
import { Bus } from '@toolbooth/bus';
import pg from 'pg';
import { pino } from 'pino';

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** A database and a bus namespace of a test's own, on the servers that the whole run shares. */
export interface TestBackend {
  /** Settings for `startService`. */
  environment: Record<string, string>;
  /** The test's own connection, to call services and to stand in for their callers. */
  bus: Bus;
  close(): Promise<void>;
}

export function serverUrl(name: 'TOOLBOOTH_TEST_DATABASE_URL' | 'TOOLBOOTH_TEST_NATS_URL'): string {
  const url = process.env[name];
  if (!url) throw new Error(`${name} is not set`);
  return url;
}

export function uniqueName(): string {
  return `test_${randomBytes(6).toString('hex')}`;
}

export async function queryOnce<Row extends object>(
  url: string,
  sql: string,
  values?: unknown[],
): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(sql, values)).rows;
  } finally {
    await client.end();
  }
}

export async function createTestDatabase(): Promise<TestDatabase> {
  const server = serverUrl('TOOLBOOTH_TEST_DATABASE_URL');
  const name = uniqueName();
  await queryOnce(server, `CREATE DATABASE ${name}`);
  return {
    url: Object.assign(new URL(server), { pathname: `/${name}` }).href,
    async drop() {
      await queryOnce(server, `DROP DATABASE ${name} WITH (FORCE)`);
    },
  };
}

export async function createTestBackend(): Promise<TestBackend> {
  const database = await createTestDatabase();
  const url = serverUrl('TOOLBOOTH_TEST_NATS_URL');
  const namespace = uniqueName();
  const bus = await Bus.connect({ url, namespace, name: 'test', log: pino({ level: 'silent' }) });
  return {
    environment: {
      DATABASE_URL: database.url,
      NATS_URL: url,
      TOOLBOOTH_NATS_NAMESPACE: namespace,
      TOOLBOOTH_LOG_LEVEL: 'error',
      TOOLBOOTH_PUBLIC_URL: 'http://127.0.0.1:8080',
      TOOLBOOTH_MASTER_KEY: randomBytes(32).toString('base64url'),
      TOOLBOOTH_ADMIN_TOKEN: randomBytes(32).toString('base64url'),
    },
    bus,
    async close() {
      await bus.close();
      await database.drop();
    },
  };
}
