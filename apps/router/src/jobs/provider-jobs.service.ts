import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { FILES_PATH } from '@toolbooth/contracts';
import { Egress } from '@toolbooth/egress';
import { type JobAdapter, type JobContext, type JobStatus, ProviderFailure } from '@toolbooth/providers';
import { LOG, type Logger, SETTINGS } from '@toolbooth/service';
import { callerKeyOf } from '../calls/call-request.js';
import { files, jobResults, type StoredFile } from '../results/collections.js';
import { ResultsService } from '../results/results.service.js';
import { asProviderFailure, attemptContext } from '../routing/attempt-context.js';
import { isUnconfirmed, reportOf, wasRefused } from '../routing/failure-report.js';
import { RouteHealth } from '../routing/route-health.js';
import type { RouterSettings } from '../settings.js';
import { asJobAdapter, REQUEST_TIMEOUT_MS, startTimeoutMsOf } from './job-adapter.js';
import type { Running } from './job-state.js';
import type { ProviderReport } from './provider-report.js';
import { fullPriceOf, type RoutedJob } from './transitions.js';

const RETRY_POLL_MS = 2000;

type Controls = Pick<JobContext, 'signal' | 'onProgress'>;

/** What an adapter hands over beside its result. It is stored afterwards, so that no failure of ours passes through one. */
interface Extras {
  notes: string[];
  files: Map<string, StoredFile>;
}

/** Starts, polls and cancels jobs at their providers, and stores their results. */
@Injectable()
export class ProviderJobsService {
  constructor(
    @Inject(SETTINGS) private readonly settings: RouterSettings,
    @Inject(LOG) private readonly log: Logger,
    private readonly egress: Egress,
    private readonly health: RouteHealth,
    private readonly results: ResultsService,
  ) {}

  /** Never rejects. A provider that blocks may take until the job's deadline, and only the signal stops it. */
  async start(job: RoutedJob, controls: Controls): Promise<ProviderReport> {
    const { call, state, attempt, route } = job;
    const adapter = asJobAdapter(route.adapter);
    const extras: Extras = { notes: [...(attempt.notes ?? [])], files: new Map() };
    const startedAt = Date.now();
    const deadline = Math.min(state.deadline, startedAt + startTimeoutMsOf(route.adapter));
    const context = this.contextOf(job, extras, deadline, adapter.poll ? undefined : controls);

    let status: JobStatus<unknown, unknown>;
    this.health.began(route, startedAt);
    try {
      status = await adapter.start(call.request.args, context);
    } catch (error) {
      return this.startFailed(job, asProviderFailure(error, attempt.provider, this.log), context.signal);
    }
    this.health.succeeded(route, Date.now() - startedAt);

    // The provider cannot be asked for this result again, so storing it is retried for as long as the job may last.
    return this.report(job, status, extras, { retryUntil: state.deadline, signal: controls.signal }).catch(
      () => ({
        status: 'result_lost',
        costNanoUsd: 0n,
        providerCostNanoUsd: 'costNanoUsd' in status ? status.costNanoUsd : 0n,
      }),
    );
  }

  /** Rejects if the result cannot be stored. The step is then repeated, and reads it from the provider again. */
  async pollOrCancel(job: RoutedJob, { handle, notes }: Running): Promise<ProviderReport> {
    const { call, state, attempt, route } = job;
    const adapter = route.adapter as JobAdapter;
    const extras: Extras = { notes: [...notes], files: new Map() };
    const context = this.contextOf(job, extras, Date.now() + REQUEST_TIMEOUT_MS);
    let status: JobStatus<unknown, unknown> | undefined;
    try {
      status = await adapter[state.stopping ? 'cancel' : 'poll']?.(handle, call.request.args, context);
    } catch (error) {
      // A request that fails says nothing of the job.
      const { details } = asProviderFailure(error, attempt.provider, this.log);
      return { status: 'running', handle, notes, pollAfterMs: details.retryAfterMs ?? RETRY_POLL_MS };
    }
    // A job that cannot be stopped costs its full price.
    return this.report(job, status ?? { status: 'cancelled', costNanoUsd: fullPriceOf(attempt) }, extras);
  }

  private startFailed(
    { attempt, route }: RoutedJob,
    failure: ProviderFailure,
    signal?: AbortSignal,
  ): ProviderReport {
    // A provider that was sent a job bills for it, whether or not we saw it answer.
    const isJobTool = route.adapter.kind === 'job';
    const isBilled = isUnconfirmed(failure) && (isJobTool || signal?.aborted);
    const report = reportOf(failure, isBilled ? fullPriceOf(attempt) : 0n);
    if (signal?.aborted)
      return { status: 'cancelled', costNanoUsd: 0n, providerCostNanoUsd: report.details.costNanoUsd };
    this.health.failed(route, failure, Date.now());
    const mayBeRunning = isJobTool && !wasRefused(failure.kind) && !failure.kind.startsWith('target_');
    return { status: 'failed', costNanoUsd: 0n, failure: report, mayBeRunning };
  }

  private async report(
    { call, attempt }: RoutedJob,
    status: JobStatus<unknown, unknown>,
    extras: Extras,
    retrying: { retryUntil?: number; signal?: AbortSignal } = {},
  ): Promise<ProviderReport> {
    const options = { ...retrying, owner: call.request.spender };
    await Promise.all([...extras.files].map(([id, file]) => this.results.put(files, id, file, options)));
    if (status.status === 'running') return { ...status, notes: [...new Set(extras.notes)] };
    if (status.status === 'cancelled') return status;

    const { costNanoUsd } = status;
    if (status.status === 'failed') {
      if (!(status.failure instanceof ProviderFailure)) return { status: status.failure, costNanoUsd };
      return {
        status: 'failed',
        costNanoUsd,
        failure: { ...reportOf(status.failure), unconfirmed: false },
        mayBeRunning: false,
      };
    }
    let resultJson: string;
    try {
      resultJson = call.toResultJson(status.raw, extras.notes);
    } catch (error) {
      const failure = reportOf(asProviderFailure(error, attempt.provider, this.log), costNanoUsd);
      return { status: 'failed', costNanoUsd: 0n, failure, mayBeRunning: false };
    }
    await this.results.put(jobResults, call.request.generationId, resultJson, options);
    return { status: 'completed', costNanoUsd };
  }

  private contextOf(
    { call: { request, policy }, attempt, route }: RoutedJob,
    extras: Extras,
    deadline: number,
    controls?: Controls,
  ): JobContext {
    const options = {
      capNanoUsd: attempt.capNanoUsd,
      generationId: request.generationId,
      tenant: callerKeyOf(request),
      caller: request,
      deadline,
      ...controls,
      note: (text: string) => void extras.notes.push(text),
    };
    return {
      ...attemptContext(this.egress, route, options, policy),
      storeFile: (bytes, mediaType) => {
        const id = randomBytes(32).toString('base64url');
        extras.files.set(id, { mediaType, bytes });
        return Promise.resolve(`${this.settings.TOOLBOOTH_PUBLIC_URL}${FILES_PATH}/${id}`);
      },
    };
  }
}
