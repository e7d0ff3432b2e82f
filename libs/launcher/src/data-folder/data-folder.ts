import { hash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { StartupError } from '@toolbooth/service';
import writeFileAtomic from 'write-file-atomic';
import { acceptsConnections } from '../processes/accepts-connections.js';

export interface Credentials {
  url: string;
  api_key: string;
  admin_token: string;
  organization_id: string;
  owner_email: string;
  owner_password: string;
}

export interface Secrets {
  admin_token: string;
  /** Absent while the operator has always set their own. */
  master_key?: string;
  /** Replaced master keys. They seal nothing, and are kept to open earlier backups. */
  retired_master_keys: string[];
  postgres_password: string;
  nats_password: string;
}

/** How other commands reach a running launcher's servers. */
export type Connections = Record<'DATABASE_URL' | 'NATS_URL' | 'TOOLBOOTH_NATS_NAMESPACE', string>;

/** By service or server. A further replica is `billing-2`. */
export type ProcessIds = Record<string, number | undefined>;

interface Files {
  credentials: Credentials;
  secrets: Secrets;
  connections: Connections;
  processes: ProcessIds;
}

/** The folder in which `toolbooth up` keeps its credentials, secrets, logs and local servers' data. */
export class DataFolder {
  readonly path: string;

  constructor({ dataDir, sandbox }: { dataDir?: string; sandbox?: boolean }) {
    this.path = resolve(dataDir ?? (sandbox ? '.toolbooth/sandbox' : '.toolbooth'));
  }

  fileOf(name: keyof Files): string {
    return join(this.path, `${name}.json`);
  }

  logOf(name: 'services' | 'postgres' | 'nats'): string {
    return join(this.path, 'logs', `${name}.log`);
  }

  read<Name extends keyof Files>(name: Name): Files[Name] | undefined {
    const file = this.fileOf(name);
    try {
      return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Files[Name]) : undefined;
    } catch (error) {
      throw new StartupError(
        `Cannot read ${file}: ${error instanceof SyntaxError ? 'it is not JSON' : (error as Error).message}`,
      );
    }
  }

  write<Name extends keyof Files>(name: Name, content: Files[Name]): void {
    writeFileAtomic.sync(this.fileOf(name), `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600 });
  }

  /** Makes the folder if need be, and keeps other launchers out of it until disposed. */
  async lock(): Promise<Disposable> {
    this.create();
    // The lock is a Unix socket: a stale one, left by a killed launcher, refuses connections.
    const path = this.lockPath();
    const lock = createServer((socket) => socket.destroy());
    const inUse = new StartupError(
      `Another Toolbooth is running on ${this.path}. Stop it, or choose another folder with --data-dir.`,
    );
    if (await acceptsConnections({ path })) throw inUse;
    try {
      rmSync(path, { force: true });
      await once(lock.listen(path), 'listening');
    } catch {
      throw inUse;
    }
    return {
      [Symbol.dispose]: () => {
        for (const name of ['connections', 'processes'] as const) rmSync(this.fileOf(name), { force: true });
        lock.close();
      },
    };
  }

  private create(): void {
    try {
      mkdirSync(join(this.path, 'logs'), { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new StartupError(
        `Cannot keep data in ${this.path}: ${(error as Error).message}. Choose another folder with --data-dir.`,
      );
    }
  }

  /** Outside the folder, since a socket's path may have only about 100 characters. */
  private lockPath(): string {
    return `/tmp/toolbooth-${hash('sha256', realpathSync(this.path)).slice(0, 24)}.lock`;
  }
}
