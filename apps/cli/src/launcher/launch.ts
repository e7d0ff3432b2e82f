import { describeTools } from '@toolbooth/contracts';
import { startSandbox } from '@toolbooth/sandbox';
import { type Environment, readSettings, serviceSettings } from '@toolbooth/service';
import type { HostingOptions } from '../hosting/hosting.js';
import { hostInProcess } from '../hosting/in-process.js';
import { hostSplit } from '../hosting/split.js';
import { withBus } from '../operator-bus.js';
import { openLog } from '../processes/log-file.js';
import { banner } from './banner.js';
import { DataFolder } from './data-folder.js';
import { takePort } from './front-door.js';
import { ensureServers } from './local-servers.js';
import { ProcessTable } from './process-table.js';
import { keepSandboxApart, sandboxEnvironment } from './sandbox.js';
import { ensureSecrets, resealEverything, sealingEnvironment } from './secrets.js';
import { ensureFirstAccount, OWNER_EMAIL } from './seed.js';

export interface LaunchOptions extends Pick<HostingOptions, 'replicas'> {
  port: number;
  host: string;
  dataDir?: string;
  sandbox?: boolean;
  split?: boolean;
}

/** Starts a whole Toolbooth and gives its banner. All that it starts goes on `cleanup`, to stop in reverse. */
export async function launch(
  options: LaunchOptions,
  given: Environment,
  cleanup: AsyncDisposableStack,
): Promise<string> {
  const { sandbox = false, split, replicas } = options;
  const folder = new DataFolder(options);
  cleanup.use(await folder.claim());
  const door = await takePort(options);
  cleanup.defer(() => door.drain());

  const secrets = ensureSecrets(folder, given);
  const processes = new ProcessTable(folder);
  const servers = await ensureServers({ given, folder, secrets, processes, cleanup });
  await keepSandboxApart(servers.DATABASE_URL, sandbox);
  const environment = {
    TOOLBOOTH_PUBLIC_URL: door.url,
    TOOLBOOTH_ADMIN_TOKEN: secrets.admin_token,
    TOOLBOOTH_OPERATORS: OWNER_EMAIL,
    ...given,
    ...servers,
    ...sealingEnvironment(secrets, given),
    ...(sandbox && (await simulateProviders(given, cleanup))),
  };
  const { TOOLBOOTH_NATS_NAMESPACE } = readSettings(serviceSettings, environment);

  const host = split ? hostSplit : hostInProcess;
  const handle = await host({
    environment,
    host: options.host,
    replicas,
    log: openLog(folder.logOf('services')),
    processes,
    cleanup,
  });
  // Requests in hand are answered before any service stops.
  cleanup.defer(() => door.drain());

  return withBus(environment, async (bus) => {
    if (secrets.retired_master_keys.length > 0) {
      await resealEverything(bus);
      folder.write('secrets', { ...secrets, retired_master_keys: [] });
    }
    const credentials = {
      ...(await ensureFirstAccount(bus, folder.read('credentials'))),
      url: new URL(environment.TOOLBOOTH_PUBLIC_URL).origin,
      admin_token: environment.TOOLBOOTH_ADMIN_TOKEN,
    };
    folder.write('credentials', credentials);
    folder.write('connections', { ...servers, TOOLBOOTH_NATS_NAMESPACE });
    const { tools = [] } = await bus.request(describeTools, {});
    door.open(handle);
    return banner({ credentials, folder, tools, sandbox });
  });
}

async function simulateProviders(given: Environment, cleanup: AsyncDisposableStack): Promise<Environment> {
  const simulators = await startSandbox({ record: false });
  cleanup.defer(() => simulators.close());
  return sandboxEnvironment(simulators, given);
}
