import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { eventually, startToolbooth } from '@toolbooth/e2e';

/** One Toolbooth for the enclosing tests. Whatever they did, its ledger must add up with nothing held. */
export function useToolbooth(options = {}, afterStop = () => undefined) {
  let running;
  beforeAll(async () => {
    running = await startToolbooth(typeof options === 'function' ? await options() : options);
    await running.untilReady();
  }, 180_000);
  afterEach(() => running?.sandbox.reset());
  afterAll(async () => {
    if (!running) return;
    try {
      await eventually(async () =>
        expect(await running.verifyLedger()).toEqual({ ok: true, open_holds: 0, problems: [] }),
      );
    } finally {
      await running.stop();
      await afterStop();
    }
  }, 120_000);
  return new Proxy(
    {},
    { get: (_, name) => (typeof running[name] === 'function' ? running[name].bind(running) : running[name]) },
  );
}

export const nano = (dollars) => Math.round(dollars * 1e9);

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
