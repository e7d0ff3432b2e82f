import type { RequestListener, ServerResponse } from 'node:http';
import { LocalHandlers } from '@toolbooth/bus';
import { serviceForUrl, type ServiceName } from '@toolbooth/contracts';
import {
  type Host,
  Metrics,
  metricsSettings,
  readSettings,
  type RunningService,
  startService,
} from '@toolbooth/service';
import { destination } from 'pino';
import { services } from '../services.js';
import { type Hosting, type HostingOptions, replicaNames } from './hosting.js';

/** The probes that ask about one replica, which here is the whole process. */
const PROCESS_PROBES = new Set(['/healthz', '/readyz?alone']);

export const hostInProcess: Hosting = async (options) => {
  const { replicas, log, processes } = options;
  const running = await startServices('all', options, destination({ dest: log }));
  for (const service of services.keys())
    for (const name of replicaNames(service, replicas[service])) processes.set(name, process.pid);
  return routeByPath(running);
};

/** Starts one service in this process, or all of them, each before its callers. */
export async function startServices(
  wanted: ServiceName | 'all',
  { environment, host, replicas, cleanup }: Omit<HostingOptions, 'log' | 'processes'>,
  logDestination?: Host['logDestination'],
): Promise<RunningService[]> {
  const metrics = new Metrics();
  const { TOOLBOOTH_METRICS_PORT: port } = readSettings(metricsSettings, environment);
  if (port !== undefined) cleanup.adopt(await metrics.serve(port, host), (listener) => listener.drain());
  // Requests between the services of one process stay in memory.
  const localHandlers = wanted === 'all' ? new LocalHandlers() : undefined;
  const running: RunningService[] = [];
  for (const [service, load] of [...services].toReversed()) {
    if (wanted !== 'all' && wanted !== service) continue;
    const definition = await load();
    cleanup.defer(async () => {
      await Promise.all(running.filter(({ name }) => name === service).map((replica) => replica.stop()));
    });
    for (let count = replicas[service] ?? 1; count > 0; count--)
      running.push(await startService(definition, environment, { logDestination, metrics, localHandlers }));
  }
  return running;
}

/** Hands each request to its service's Fastify instance, in memory. */
export function routeByPath(running: RunningService[]): RequestListener {
  const byService = Map.groupBy(running, ({ name }) => name);
  let next = 0;
  return (request, response) => {
    const { url = '/' } = request;
    if (PROCESS_PROBES.has(url)) return void answerProbe(running, url, response);
    const replicas = byService.get(serviceForUrl(url));
    replicas?.[next++ % replicas.length]?.handle(request, response);
  };
}

/** Answers as the least healthy service does. */
async function answerProbe(running: RunningService[], url: string, response: ServerResponse): Promise<void> {
  const answers = await Promise.all(running.map(({ app }) => app.inject({ url })));
  const { statusCode, body } = answers.reduce((worst, each) =>
    each.statusCode > worst.statusCode ? each : worst,
  );
  response.writeHead(statusCode, { 'content-type': 'application/json' }).end(body);
}
