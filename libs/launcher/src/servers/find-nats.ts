import { hash } from 'node:crypto';
import { copyFile, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StartupError } from '@toolbooth/service';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { cached, foldersWith, run } from './programs.js';

const PROGRAM = 'nats-server';
const RELEASE = 'v2.11.6';
const RELEASE_URL = `https://github.com/nats-io/nats-server/releases/download/${RELEASE}`;
const DOWNLOAD_TIMEOUT_MS = 120_000;

/** The installed nats-server, else one that is fetched once into the cache. Nothing is installed system-wide. */
export async function findNatsServer(): Promise<string> {
  const [installed] = foldersWith(PROGRAM, ['/usr/sbin', '/usr/local/sbin']);
  return join(installed ?? (await cached(`nats-${process.arch}`, fetchNatsServer)), PROGRAM);
}

async function fetchNatsServer(destination: string): Promise<void> {
  console.error('Fetching nats-server. This happens once.');
  const sources = foldersWith('apt-get').length > 0 ? [unpackFromApt, unpackRelease] : [unpackRelease];
  const problems: string[] = [];
  for (const unpack of sources) {
    const scratch = await mkdtemp(join(tmpdir(), 'toolbooth-nats-'));
    try {
      await copyFile(await unpack(scratch), join(destination, PROGRAM));
      return;
    } catch (error) {
      problems.push((error as Error).message.trim());
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }
  throw new StartupError(
    `Cannot fetch nats-server. Install it on PATH, or set NATS_URL to one that runs.\n${problems.join('\n')}`,
  );
}

/** With package lists of its own, apt needs no root. It still checks the archive's signatures. */
async function unpackFromApt(scratch: string): Promise<string> {
  await mkdir(join(scratch, 'lists/partial'), { recursive: true });
  const folders = ['-o', `Dir::State::Lists=${scratch}/lists`, '-o', `Dir::Cache=${scratch}`];
  const options = { cwd: scratch, timeout: DOWNLOAD_TIMEOUT_MS };
  // One broken source fails the update, though the others may have the package.
  await run('apt-get', [...folders, 'update'], options).catch(() => undefined);
  await run('apt-get', [...folders, 'download', PROGRAM], options);
  const archive = (await readdir(scratch)).find((name) => name.endsWith('.deb')) ?? '';
  await run('dpkg-deb', ['--extract', archive, 'package'], options);
  return join(scratch, 'package/usr/sbin', PROGRAM);
}

/** The makers' archive for this system, checked against the checksums that they publish with it. */
async function unpackRelease(scratch: string): Promise<string> {
  const name = `${PROGRAM}-${RELEASE}-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const file = `${name}.tar.gz`;
  const [archive, checksums] = await Promise.all([
    download(`${RELEASE_URL}/${file}`),
    download(`${RELEASE_URL}/SHA256SUMS`),
  ]);
  const checksum = hash('sha256', archive);
  const lines = checksums.toString().split('\n');
  if (!lines.some((line) => line.startsWith(checksum) && line.trimEnd().endsWith(file))) {
    throw new Error(`${file} does not match its published checksum.`);
  }
  await writeFile(join(scratch, file), archive);
  await run('tar', ['-xzf', file], { cwd: scratch });
  return join(scratch, name, PROGRAM);
}

async function download(url: string): Promise<Buffer> {
  const dispatcher = new EnvHttpProxyAgent();
  try {
    const response = await fetch(url, { dispatcher, signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`${url}: ${(error as Error).message}`, { cause: error });
  } finally {
    await dispatcher.destroy();
  }
}
