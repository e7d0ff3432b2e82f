export { stopTestServers as default } from './servers.js';
