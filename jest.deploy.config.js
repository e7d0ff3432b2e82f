import config from './jest.config.js';

// These install the packed package, and need helm, pg_dump and Linux's loopback addresses.
export default {
  ...config,
  testMatch: ['**/src/**/*.deploy.spec.ts'],
  testPathIgnorePatterns: ['/node_modules/'],
  maxWorkers: 1,
};
