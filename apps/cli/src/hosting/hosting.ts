import type { RequestListener } from 'node:http';
import type { ServiceName } from '@toolbooth/contracts';
import type { Environment } from '@toolbooth/service';
import type { ProcessTable } from '../launcher/process-table.js';

export interface HostingOptions {
  environment: Environment;
  /** The address that metrics are served on. */
  host: string;
  /** One where it is not named. */
  replicas: Partial<Record<ServiceName, number>>;
  /** The descriptor of the services' log. */
  log: number;
  processes: ProcessTable;
  /** Takes what must be stopped, also after a start that fails halfway. */
  cleanup: AsyncDisposableStack;
}

/** Starts every service, and gives the handler of the one origin. */
export type Hosting = (options: HostingOptions) => Promise<RequestListener>;

/** `billing`, `billing-2`, `billing-3`… */
export function replicaNames(service: ServiceName, count = 1): string[] {
  return Array.from({ length: count }, (_, index) => (index === 0 ? service : `${service}-${index + 1}`));
}
