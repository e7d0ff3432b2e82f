import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { defineEvent, HOUR_MS, type JobProgress, type Owner, wakeJob } from '@toolbooth/contracts';
import type { Collection } from '../results/collections.js';
import { ResultsService } from '../results/results.service.js';
import type { ProviderReport } from './provider-report.js';

export const HEARTBEAT_MS = 2000;
/** Most providers take a job at once, and then the step that started it gets the report. */
const QUICK_START_MS = 250;
const REPORT_RETRY_MS = 5 * 60_000;
const DRAIN_TIMEOUT_MS = 20_000;

/** A heartbeat while the provider is being asked, and then what it said. */
type StartRecord = { beat: number; progress?: JobProgress } | { report: ProviderReport };

export type Send = (
  signal: AbortSignal,
  onProgress: (progress: JobProgress) => void,
) => Promise<ProviderReport>;

const starts: Collection<StartRecord> = { name: 'launch', lifetimeMs: 6 * HOUR_MS, quota: 'results' };
const abortStart = defineEvent<{ launchId: string }>('router.jobs.stop-launch');

/**
 * Starts a provider's job at most once. The right to start is claimed in Postgres, and the outcome is written
 * there too, so neither a repeated step nor a lost reply starts it again or loses the provider's job id.
 */
@Injectable()
export class StartOnceService implements OnModuleDestroy {
  private readonly inFlight = new Map<string, { abort: AbortController; reported: Promise<unknown> }>();

  constructor(
    private readonly results: ResultsService,
    private readonly bus: Bus,
  ) {
    bus.listen(abortStart, ({ launchId }) => this.inFlight.get(launchId)?.abort.abort());
  }

  /** Calls `send` unless some step already has, and says how far the start has come. */
  async start(jobId: string, startId: string, owner: Owner, send: Send): Promise<StartRecord> {
    const unanswered = { beat: 0 };
    if (!(await this.results.claim(starts, startId, unanswered, owner))) return this.read(startId);

    const abort = new AbortController();
    const reported = this.record(startId, owner, send, abort.signal);
    this.inFlight.set(startId, { abort, reported });
    const quick = await Promise.race([reported, sleep(QUICK_START_MS, undefined)]);
    if (!quick) void reported.then(() => this.bus.publish(wakeJob, { id: jobId }));
    return quick ?? unanswered;
  }

  /** Prevents the start, or else asks whichever replica runs it to abort. */
  async cancel(startId: string, owner: Owner): Promise<StartRecord> {
    const neverStarted: StartRecord = { report: { status: 'cancelled', costNanoUsd: 0n } };
    if (await this.results.claim(starts, startId, neverStarted, owner)) return neverStarted;
    this.bus.publish(abortStart, { launchId: startId });
    return this.read(startId);
  }

  async onModuleDestroy(): Promise<void> {
    const all = Promise.all([...this.inFlight.values()].map(({ reported }) => reported));
    await Promise.race([all, sleep(DRAIN_TIMEOUT_MS, undefined, { ref: false })]);
  }

  private async read(startId: string): Promise<StartRecord> {
    return (await this.results.get(starts, startId)) ?? { beat: 0 };
  }

  private async record(startId: string, owner: Owner, send: Send, signal: AbortSignal): Promise<StartRecord> {
    // The store logs a failed write, and later steps see it as a missed heartbeat.
    const write = (record: StartRecord, retryUntil?: number): Promise<void> =>
      this.results.put(starts, startId, record, { owner, retryUntil }).catch(() => undefined);
    let beat = 0;
    let progress: JobProgress | undefined;
    const heartbeat = setInterval(() => void write({ beat: ++beat, progress }), HEARTBEAT_MS).unref();
    const record = { report: await send(signal, ({ done, total }) => (progress = { done, total })) };
    clearInterval(heartbeat);
    await write(record, Date.now() + REPORT_RETRY_MS);
    this.inFlight.delete(startId);
    return record;
  }
}
