export * from './egress.js';
export * from './exchange.js';
