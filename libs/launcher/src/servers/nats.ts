import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { acceptsConnections } from '../processes/accepts-connections.js';
import { freePort } from '../processes/free-port.js';
import { openLog } from '../processes/log-file.js';
import { SupervisedProcess } from '../processes/supervised-process.js';
import { findNatsServer } from './find-nats.js';
import type { LocalServer, LocalServerOptions } from './local-server.js';

export async function startNats({ folder, logFile, password }: LocalServerOptions): Promise<LocalServer> {
  const [command, port] = await Promise.all([findNatsServer(), freePort()]);
  // In a file, because any user can read a command line.
  const config = join(folder, 'nats.conf');
  await mkdir(folder, { recursive: true });
  await writeFile(
    config,
    // A process that is loading its modules on a busy machine can miss the default of 2 s.
    `listen: 127.0.0.1:${port}\nauthorization { user: toolbooth, password: "${password}", timeout: 20 }\n`,
    { mode: 0o600 },
  );

  const server = new SupervisedProcess({
    name: 'nats',
    command,
    args: ['--config', config],
    options: { env: {} },
    log: openLog(logFile),
    stopSignal: 'SIGINT',
    isReady: () => acceptsConnections({ host: '127.0.0.1', port }),
  });
  return { url: `nats://toolbooth:${password}@127.0.0.1:${port}`, process: await server.start() };
}
