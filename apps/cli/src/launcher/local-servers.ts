import { join } from 'node:path';
import type { Environment } from '@toolbooth/service';
import { startNats } from '../servers/nats.js';
import { startPostgres } from '../servers/postgres.js';
import type { DataFolder, Secrets } from './data-folder.js';
import type { ProcessTable } from './process-table.js';

interface Needs {
  given: Environment;
  folder: DataFolder;
  secrets: Secrets;
  processes: ProcessTable;
  cleanup: AsyncDisposableStack;
}

/** Starts the servers that the operator has not named. */
export async function ensureServers({
  given,
  folder,
  secrets,
  processes,
  cleanup,
}: Needs): Promise<{ DATABASE_URL: string; NATS_URL: string }> {
  const start = async (name: 'postgres' | 'nats', starter: typeof startNats): Promise<string> => {
    const password = secrets[`${name}_password`];
    const server = await starter({ folder: join(folder.path, name), logFile: folder.logOf(name), password });
    cleanup.defer(() => server.process.stop());
    processes.follow(server.process);
    return server.url;
  };
  return {
    DATABASE_URL: given.DATABASE_URL ?? (await start('postgres', startPostgres)),
    NATS_URL: given.NATS_URL ?? (await start('nats', startNats)),
  };
}
