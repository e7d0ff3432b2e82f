export type { Fault } from './server/faults.js';
export { startSandbox, type ReceivedRequest, type Sandbox, type SandboxOptions } from './server/sandbox.js';
export type { Tuning } from './server/simulator.js';
