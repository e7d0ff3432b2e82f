import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { createTestDatabase, queryOnce, TcpProxy } from '@toolbooth/testing';
import { pino } from 'pino';
import { explainConnectionError } from './connection-errors.js';
import { Database } from './database.js';

let test;
beforeAll(async () => (test = await createTestDatabase()));
afterAll(() => test.drop());

const open = (url) => Database.open({ url, schema: 'ours', poolSize: 3, log: pino({ level: 'silent' }) });
const codeOf = (query) => query.then(String, (error) => explainConnectionError(error)?.code);

it("keeps its own settings beside the URL's options", async () => {
  const options = encodeURIComponent('-c work_mem=9MB -c search_path=public -c synchronous_commit=off');
  await using database = await open(`${test.url}?options=${options}`);
  const { rows } = await database.pool.query(
    'SELECT array_agg(current_setting(name)) AS settings FROM unnest($1::text[]) AS name',
    [['work_mem', 'search_path', 'synchronous_commit', 'timezone']],
  );
  expect(rows[0].settings).toEqual(['9MB', 'ours', 'on', 'UTC']);
});

it('keeps named statements prepared on a direct connection', async () => {
  await using database = await open(test.url);
  const text = 'SELECT name FROM pg_prepared_statements';
  expect((await database.pool.query({ name: 'kept', text })).rows).toEqual([{ name: 'kept' }]);
});

it('goes on to the next host of a URL when one is gone', async () => {
  using first = await TcpProxy.start(test.url);
  const hosts = [first.url, test.url].map((url) => new URL(url).host);
  const url = first.url.replace(hosts[0], hosts.join(','));
  await using running = await open(url);
  first.close();
  await using startedLater = await open(url);
  await startedLater.ping();
  await running
    .ping()
    .catch(() => running.ping())
    .catch(() => running.ping());
});

it('ends a slow statement at its timeout, as a request that can be repeated', async () => {
  await using database = await open(test.url);
  let silenceLimitMs;
  const slow = (client) => {
    silenceLimitMs = client.connection.stream.timeout;
    // Postgres is given time to say so, which a busy machine can use up.
    client.expectAnswersWithin(5000);
    return client.query('SELECT pg_sleep(60)');
  };
  expect(await codeOf(database.transaction(slow, { timeoutMs: 100 }))).toBe('tools_unavailable');
  expect(silenceLimitMs).toBe(1100);
});

it('gives up on a silent connection, with the outcome unknown, and makes a new one', async () => {
  using proxy = await TcpProxy.start(test.url);
  await using database = await open(proxy.url);
  const silenced = (client) => {
    proxy.silence();
    proxy.restore();
    return client.query('SELECT');
  };
  expect(await codeOf(database.transaction(silenced, { timeoutMs: 100 }))).toBe('outcome_unknown');
  await database.ping();
});

it('refuses a server that takes no writes', async () => {
  const other = await createTestDatabase();
  const name = new URL(other.url).pathname.slice(1);
  await queryOnce(other.url, `ALTER DATABASE ${name} SET default_transaction_read_only = on`);
  await expect(open(other.url).finally(() => other.drop())).rejects.toThrow('The server is read-only');
});
