export type { Credentials, Connections, ProcessIds, Secrets } from './launcher/data-folder.js';
export { freePort } from './processes/free-port.js';
export { findNatsServer } from './servers/find-nats.js';
export { findPostgres } from './servers/find-postgres.js';
export { startNats } from './servers/nats.js';
export { startPostgres } from './servers/postgres.js';
export type { LocalServer } from './servers/local-server.js';
export { services } from './services.js';
