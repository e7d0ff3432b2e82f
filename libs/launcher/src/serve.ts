import type { ServiceName } from '@toolbooth/contracts';
import { type Environment, listen } from '@toolbooth/service';
import { routeByPath, startServices } from './hosting/in-process.js';
import { tuneV8 } from './tune-v8.js';

export interface ServeOptions {
  service: ServiceName | 'all';
  port: number;
  host: string;
}

/**
 * Starts one replica of a deployment: one service, or all of them in this process. Unlike `launch`, it starts no
 * server, keeps no files and creates no account.
 */
export async function startReplica(
  { service, port, host }: ServeOptions,
  environment: Environment,
  cleanup: AsyncDisposableStack,
): Promise<void> {
  const running = await startServices(service, { environment, host, replicas: {}, cleanup });
  const single = running.find(({ name }) => name === service);
  tuneV8();
  const listener = await listen(single?.handle ?? routeByPath(running), port, host);
  for (const { log } of running) log.info({ host, port: listener.port }, 'Serving');
  cleanup.defer(() => {
    for (const { log, health } of running) {
      log.info('Draining');
      health.setServing(false);
    }
    return listener.drain();
  });
}
