export * from './bus.js';
export * from './changes/followed-cache.js';
export { type BusTracer, decode, encode } from './frames.js';
export { Gatherer } from './gatherer.js';
export { LocalHandlers } from './local-handlers.js';
export * from './nest-transport.js';
export { outcomeUnknown, unavailable } from './requester.js';
