import { setTimeout as sleep } from 'node:timers/promises';
import { serviceNames } from '@toolbooth/contracts';
import { eventually, isListening, processTree, type Toolbooth } from '@toolbooth/e2e';
import type { Fault as ProviderFault } from '@toolbooth/sandbox';
import { queryOnce } from '@toolbooth/testing';
import type { Random } from './random.js';

export const replicas = serviceNames.flatMap((service) => [service, `${service}-2`]);
const providerFaults: ProviderFault[] = [
  'hang',
  'trickle',
  'flood',
  'garbage',
  'wrong_shape',
  'cut',
  'outage',
  'rate_limit',
];

export interface Fault {
  name: string;
  /** Ends when the part that it hit is back. */
  inflict(): Promise<void>;
}

/** Every kind of fault on every part, in an order that the seed decides. */
export function shuffledFaults(toolbooth: Toolbooth, random: Random): Fault[] {
  const lasting = (): number => 300 + random.below(2500);
  const onProcess = (name: string): Fault[] => [
    { name: `kill ${name}`, inflict: () => replace(toolbooth, name, 'SIGKILL') },
    {
      name: `restart ${name}`,
      inflict: () => replace(toolbooth, name, name === 'postgres' ? 'SIGINT' : 'SIGTERM'),
    },
    { name: `pause ${name}`, inflict: () => pause(toolbooth.processes[name], lasting()) },
  ];
  const onProvider = (fault: ProviderFault): Fault => ({
    name: `providers ${fault}`,
    async inflict() {
      for (const provider of ['tavily', 'firecrawl'])
        toolbooth.sandbox.fail(provider, fault, { times: fault === 'flood' ? 2 : 40 });
      await sleep(lasting());
      for (const provider of ['tavily', 'firecrawl']) toolbooth.sandbox.fail(provider, fault, { times: 0 });
    },
  });
  const cut: Fault = {
    name: 'cut the connections to postgres',
    async inflict() {
      await queryOnce(
        toolbooth.connections.DATABASE_URL,
        `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE '%toolbooth%'`,
      );
    },
  };
  const all = [
    ...[...replicas, 'nats', 'nats', 'postgres', 'postgres'].flatMap(onProcess),
    ...providerFaults.map(onProvider),
    cut,
    cut,
  ];
  return all
    .map((fault) => ({ fault, place: random.below(2 ** 30) }))
    .sort((one, other) => one.place - other.place)
    .map(({ fault }) => fault);
}

/** Signals a process, and waits until the launcher has another one listening in its place. */
export async function replace(toolbooth: Toolbooth, name: string, signal: NodeJS.Signals): Promise<void> {
  const before = toolbooth.kill(name, signal);
  await eventually(async () => {
    const now = toolbooth.processes[name];
    if (now === undefined || now === before || !isListening(now)) throw new Error(`${name} is not back`);
    if (name === 'postgres') await queryOnce(toolbooth.connections.DATABASE_URL, 'SELECT 1');
  }, 120_000);
}

async function pause(pid: number | undefined, forMs: number): Promise<void> {
  const tree = pid === undefined ? [] : processTree(pid);
  const signalAll = (signal: NodeJS.Signals): void => {
    for (const each of tree) {
      try {
        process.kill(each, signal);
      } catch {
        // A connection's process may have ended meanwhile.
      }
    }
  };
  signalAll('SIGSTOP');
  await sleep(forMs);
  signalAll('SIGCONT');
}
