import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { type Sandbox, startSandbox } from '@toolbooth/sandbox';

/** One sandbox for a spec file. Each test finds it clean, with jobs that end at once. */
export function useSandbox(): () => Sandbox {
  let sandbox: Sandbox;
  beforeAll(async () => {
    sandbox = await startSandbox();
  });
  beforeEach(() => {
    sandbox.reset();
    sandbox.tune({ jobMs: 0 });
  });
  afterAll(() => sandbox.close());
  return () => sandbox;
}
