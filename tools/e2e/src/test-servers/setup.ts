export { startTestServers as default } from './servers.js';
