import { spawnSync } from 'node:child_process';
import { existsSync, openSync } from 'node:fs';
import { chown, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '@toolbooth/service';
import pg from 'pg';
import { freePort } from '../processes/free-port.js';
import { openLog } from '../processes/log-file.js';
import { Supervised } from '../processes/supervised.js';
import { findPostgres, postgresUser } from './find-postgres.js';
import type { LocalServer, LocalServerOptions } from './local-server.js';

const PREDECESSOR_WAIT_MS = 10_000;
const WRONG_PASSWORD = '28P01';

/** Durability is left at Postgres's own defaults: fsync and synchronous commit are on. */
const settings = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  max_connections: '400',
  // A failed statement, or the detail of its error, could hold arguments.
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
};

const spawnOptions = { ...postgresUser, cwd: '/', env: { LC_ALL: 'C' } };

export async function startPostgres({ folder, logFile, password }: LocalServerOptions): Promise<LocalServer> {
  const data = join(folder, 'data');
  const dataMajor = existsSync(data) ? Number(await readFile(join(data, 'PG_VERSION'), 'utf8')) : undefined;
  const [programs, port] = await Promise.all([findPostgres(dataMajor), freePort()]);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { path, inherits } = handOver(folder);
  if (dataMajor === undefined) await createCluster(programs, folder, { path, inherits }, password);
  await awaitPredecessor(data);

  const url = `postgres://toolbooth:${password}@127.0.0.1:${port}/postgres`;
  const flags = Object.entries({ ...settings, port }).map(([name, value]) => `--${name}=${value}`);
  const server = new Supervised({
    name: 'postgres',
    command: join(programs, 'postgres'),
    args: ['-D', join(path, 'data'), ...flags],
    options: spawnOptions,
    log: openLog(logFile),
    inherits,
    stopSignal: 'SIGINT',
    isReady: () => answers(url),
  });
  return { url, process: await server.start() };
}

interface HandedFolder {
  /** The folder as Postgres names it. */
  path: string;
  inherits: number[];
}

/** `nobody` cannot walk through a private parent such as /root, so it gets its folder already open. */
function handOver(folder: string): HandedFolder {
  if (!postgresUser) return { path: folder, inherits: [] };
  spawnSync('chown', ['-R', `${postgresUser.uid}:${postgresUser.gid}`, folder]);
  if (process.platform !== 'linux') return { path: folder, inherits: [] };
  return { path: '/proc/self/fd/3', inherits: [openSync(folder, 'r')] };
}

/** Made under another name first, so that an interrupted start leaves no half-made cluster. */
async function createCluster(
  programs: string,
  folder: string,
  handed: HandedFolder,
  password: string,
): Promise<void> {
  const passwordFile = join(folder, 'password');
  await rm(join(folder, 'draft'), { recursive: true, force: true });
  await writeFile(passwordFile, password, { mode: 0o600 });
  if (postgresUser) await chown(passwordFile, postgresUser.uid, postgresUser.gid);
  const { status, stderr, error } = spawnSync(
    join(programs, 'initdb'),
    [
      `--pgdata=${join(handed.path, 'draft')}`,
      `--pwfile=${join(handed.path, 'password')}`,
      '--username=toolbooth',
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
    ],
    { ...spawnOptions, stdio: ['ignore', 'ignore', 'pipe', ...handed.inherits], encoding: 'utf8' },
  );
  await rm(passwordFile);
  if (status !== 0)
    throw new StartupError(`Cannot create a database in ${folder}.\n${error?.message ?? stderr}`);
  await rename(join(folder, 'draft'), join(folder, 'data'));
}

/** After a launcher was killed, its Postgres may still be shutting down. */
async function awaitPredecessor(data: string): Promise<void> {
  const isRunning = async (): Promise<boolean> =>
    process.kill(parseInt(await readFile(join(data, 'postmaster.pid'), 'utf8'), 10), 0);
  const giveUpAt = Date.now() + PREDECESSOR_WAIT_MS;
  while (Date.now() < giveUpAt && (await isRunning().catch(() => false))) await sleep(100);
}

/** A refused password is an answer too. Whoever connects next reports it. */
async function answers(url: string): Promise<boolean> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000, ssl: false });
  client.on('error', () => undefined);
  try {
    await client.connect();
    return true;
  } catch (error) {
    return (error as pg.DatabaseError).code === WRONG_PASSWORD;
  } finally {
    await client.end();
  }
}
