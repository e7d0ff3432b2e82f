import config from './jest.config.js';

// Checks against the providers' own specs and recorded answers, which are not ours to distribute.
export default {
  ...config,
  testMatch: ['**/src/**/*.shared.spec.ts'],
  testPathIgnorePatterns: ['/node_modules/'],
};
