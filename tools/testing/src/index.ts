export * from './servers.js';
export * from './spender.js';
