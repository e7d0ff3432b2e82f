import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

const LARGE_BYTES = 1024 * 1024;
/** How long after a small answer others are expected. */
const SMALL_EXPECTED_MS = 1000;
/** The next large answer is read once the thread has been no busier than this since the last. */
const BUSY_SHARE = 0.5;
/** Or once the last has had its time at this rate, for a thread that small calls keep busy anyway. */
const SLOWEST_BYTES_PER_MS = 10_000;
const LONGEST_WAIT_MS = 5000;
const CHECK_MS = 10;

/**
 * Reading and passing on a large answer holds the thread for tens of milliseconds. While small calls share it,
 * large answers are therefore read one at a time, with a rest between them.
 */
export class LargeAnswers {
  private rested: Promise<void> = Promise.resolve();
  private smallExpectedUntil = 0;

  /** Nothing for a small answer. */
  turnOf(bytes: number, deadline: number): Promise<void> | undefined {
    const now = Date.now();
    if (bytes < LARGE_BYTES) return void (this.smallExpectedUntil = now + SMALL_EXPECTED_MS);
    const latest = now + Math.min(LONGEST_WAIT_MS, (deadline - now) / 2);
    const turn = Promise.race([this.rested, sleep(Math.max(0, latest - now), undefined, { ref: false })]);
    this.rested = turn.then(() => this.rest(Date.now() + bytes / SLOWEST_BYTES_PER_MS));
    return turn;
  }

  private async rest(until: number): Promise<void> {
    const since = performance.eventLoopUtilization();
    while (Date.now() < Math.min(until, this.smallExpectedUntil)) {
      await sleep(CHECK_MS);
      if (performance.eventLoopUtilization(since).utilization <= BUSY_SHARE) return;
    }
  }
}
