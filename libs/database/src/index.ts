export * from './change-log.js';
export * from './database.js';
export * from './database-module.js';
export { HISTORY_TABLE } from './migrate.js';
