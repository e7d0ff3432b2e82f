import { defineOperation, type Operation } from './bus/operation.js';
import type { ServiceName } from './http/path-table.js';

/** Whether some replica of a service can work. */
export function askIfReady(service: ServiceName): Operation<undefined, boolean> {
  return defineOperation(`${service}.health.ready`);
}
