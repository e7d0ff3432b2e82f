export * from './provider-keys.js';
export * from './providers.js';
