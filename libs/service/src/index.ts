export * from './chores.js';
export * from './health.js';
export * from './http-listener.js';
export { LOG, type Logger } from './log.js';
export * from './paging.js';
export * from './sealer.js';
export * from './settings/read-settings.js';
export * from './settings/shared-settings.js';
export * from './start-service.js';
