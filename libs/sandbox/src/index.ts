export type { Fault } from './server/faults.js';
export { startSandbox, type Sandbox } from './server/sandbox.js';
export type { Tuning } from './server/simulator.js';
