import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { defineEvent, wakeJob } from '@toolbooth/contracts';
import { ResultStore } from '../results/result-store.js';
import type { Shelf } from '../results/shelves.js';
import type { ProviderReport } from './provider-report.js';

export const BEAT_MS = 2000;
/** Most providers take a job at once, and then its report is had within the step that launched it. */
const QUICK_LAUNCH_MS = 250;
const REPORT_TRIES = 60;
const DRAIN_MS = 20_000;

/** A launch beats while its provider is being asked, and then holds what the provider said. */
export type Launch = { beat: number } | { report: ProviderReport };

const launches: Shelf<Launch> = { name: 'launch', lifetimeMs: 6 * 60 * 60 * 1000 };
const stopLaunch = defineEvent<{ launchId: string }>('router.jobs.stop-launch');

/**
 * Starts a provider's job at most once. The right to start is claimed in Postgres, and the outcome is written
 * there too, so neither a repeated step nor a lost reply starts it again or loses the provider's job id.
 */
@Injectable()
export class Launches {
  private readonly underWay = new Map<string, { stop: AbortController; reported: Promise<unknown> }>();

  constructor(
    private readonly store: ResultStore,
    private readonly bus: Bus,
  ) {
    bus.listen(stopLaunch, ({ launchId }) => this.underWay.get(launchId)?.stop.abort());
  }

  /** Launches unless some step already has, and says where the launch stands. */
  async launch(
    jobId: string,
    launchId: string,
    start: (signal: AbortSignal) => Promise<ProviderReport>,
  ): Promise<Launch> {
    const unanswered = { beat: 0 };
    if (!(await this.store.claim(launches, launchId, unanswered))) return this.read(launchId);

    const stop = new AbortController();
    const reported = this.run(launchId, start(stop.signal));
    this.underWay.set(launchId, { stop, reported });
    const quick = await Promise.race([reported, sleep(QUICK_LAUNCH_MS, undefined)]);
    if (!quick) void reported.then(() => this.bus.publish(wakeJob, { id: jobId }));
    return quick ?? unanswered;
  }

  /** Sees to it that the launch never begins, or else asks whichever replica runs it to stop. */
  async callOff(launchId: string): Promise<Launch> {
    const neverBegun: Launch = { report: { status: 'cancelled', costNanoUsd: 0n } };
    if (await this.store.claim(launches, launchId, neverBegun)) return neverBegun;
    this.bus.publish(stopLaunch, { launchId });
    return this.read(launchId);
  }

  async onModuleDestroy(): Promise<void> {
    const all = Promise.all([...this.underWay.values()].map(({ reported }) => reported));
    await Promise.race([all, sleep(DRAIN_MS, undefined, { ref: false })]);
  }

  private async read(launchId: string): Promise<Launch> {
    return (await this.store.get(launches, launchId)) ?? { beat: 0 };
  }

  private async run(launchId: string, started: Promise<ProviderReport>): Promise<Launch> {
    const write = (launch: Launch): Promise<boolean> =>
      this.store.put(launches, launchId, launch).then(
        () => true,
        () => false,
      );
    let beat = 0;
    const pulse = setInterval(() => void write({ beat: ++beat }), BEAT_MS).unref();
    const launch = { report: await started };
    clearInterval(pulse);
    for (let tries = 1; !(await write(launch)) && tries < REPORT_TRIES; tries++)
      await sleep(500, undefined, { ref: false });
    this.underWay.delete(launchId);
    return launch;
  }
}
