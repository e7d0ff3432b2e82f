import { Injectable } from '@nestjs/common';
import { Bus, unavailable } from '@toolbooth/bus';
import {
  type ApprovalOutcome,
  type Ending,
  type Failure,
  generationTime,
  hasCode,
  type InputOf,
  type JobProgress,
  type OutputOf,
  refreshSpender,
  type RunningStep,
  type Settlement,
  type stepJob,
  toFailure,
  ToolboothError,
} from '@toolbooth/contracts';
import { Call } from '../calls/call.js';
import { checkToolAccess, withinDomainRules } from '../calls/check-access.js';
import { storesResult } from '../calls/privacy.js';
import { HoldsClient } from '../holds/holds-client.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { jobResults } from '../results/collections.js';
import { ResultsService } from '../results/results.service.js';
import { allowedAdapters } from '../routing/allowed-adapters.js';
import { explainFailure, outcomeUnknownAfter } from '../routing/explain-failure.js';
import { RoutingService } from '../routing/routing.service.js';
import { afterApproval } from './approval.js';
import { canRestart } from './job-adapter.js';
import { JobCreationService } from './job-creation.service.js';
import type { ActivePhase, JobAttempt, JobState, Phase, Routing, Running, Starting } from './job-state.js';
import { ProviderJobsService } from './provider-jobs.service.js';
import { HEARTBEAT_MS, StartOnceService } from './start-once.service.js';
import { decodeJobState, encodeJobState } from './stored-job-state.js';
import {
  afterReport,
  endEarly,
  fullPriceOf,
  type RoutedJob,
  startOnNextRoute,
  timedOut,
  type Transition,
} from './transitions.js';

/** How long a provider is given to confirm a stop and say what it cost. */
const STOP_TIMEOUT_MS = 120_000;
/** How far a hold outlasts its job's deadline: time to stop the provider and to settle, through an outage. */
const HOLD_MARGIN_MS = 15 * 60_000;
/** After this many, a start has died with its replica. Steps are counted too, since an outage also stops heartbeats. */
const MAX_MISSED_HEARTBEATS = 4;
const MAX_RESTARTS = 2;
/** Another router may have loaded a new source a moment before this one. */
const NEW_TOOL_GRACE_MS = 5000;

/** Carries a job one step on. A step that throws has changed nothing that matters, and is repeated. */
@Injectable()
export class JobStepsService {
  constructor(
    private readonly registry: ToolRegistry,
    private readonly routing: RoutingService,
    private readonly holds: HoldsClient,
    private readonly creation: JobCreationService,
    private readonly providerJobs: ProviderJobsService,
    private readonly startOnce: StartOnceService,
    private readonly results: ResultsService,
    private readonly bus: Bus,
  ) {}

  async step({
    state: stored,
    cancel,
    approval,
  }: InputOf<typeof stepJob>): Promise<OutputOf<typeof stepJob>> {
    const state = decodeJobState(stored);
    const { phase: current, request, callState } = state;
    if (current.name === 'ending')
      return { ending: await this.settle(await this.withResult(current)), toolMessage: current.toolMessage };

    const now = Date.now();
    if (cancel || (now >= state.deadline && current.name !== 'approval'))
      state.stopping ??= { reason: cancel ? 'cancelled' : 'timed out', since: now };
    const tool = this.registry.lookUp(request.tool);
    if (!tool) return this.endWithoutTool(state);

    const call = new Call(request, tool, true, callState);
    const next = await this.advance(call, state, current, approval).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      // The ledger answers `conflict` for a hold that has expired.
      const failure = error.code === 'conflict' ? timedOut(call.mayHaveActed) : toFailure(error);
      return endEarly({ call, state }, failure);
    });
    if ('phase' in next) return this.toStep(state, next);
    const settlement = this.holds.settlementOf(call, next.outcome);
    return this.toStep(state, {
      phase: { name: 'ending', settlement, toolMessage: call.toolMessage, storesResult: storesResult(call) },
      waitMs: 0,
    });
  }

  private toStep(
    state: JobState,
    { phase, waitMs, progress }: { phase: Phase; waitMs: number; progress?: JobProgress },
  ): RunningStep {
    const latest = attemptOf(phase) ?? state.callState.attempts.at(-1) ?? attemptOf(state.phase);
    return {
      state: encodeJobState({ ...state, phase }),
      waitMs,
      progress: progress ?? null,
      ...this.holds.attribute(latest),
    };
  }

  /** Its source was removed, or no longer offers it. */
  private endWithoutTool(state: JobState): RunningStep {
    const { request, callState, phase } = state;
    if (Date.now() - generationTime(request.generationId) < NEW_TOOL_GRACE_MS) throw unavailable();
    const mayHaveActed = 'attempt' in phase;
    const message = `${request.tool} was removed before this job ended.`;
    const error: Failure = mayHaveActed ? outcomeUnknownAfter(message) : { code: 'tool_not_found', message };
    const call = { request, state: callState, mayHaveActed };
    const settlement = this.holds.settlementOf(call, { status: 'failed', error, costNanoUsd: 0n });
    return this.toStep(state, { phase: { name: 'ending', settlement }, waitMs: 0 });
  }

  private async advance(
    call: Call,
    state: JobState,
    phase: ActivePhase,
    approval?: ApprovalOutcome,
  ): Promise<Transition> {
    if (!state.holdExtended) {
      await this.holds.extend(call, state.deadline + HOLD_MARGIN_MS);
      state.holdExtended = true;
    }
    if (phase.name === 'approval')
      return afterApproval({ call, state }, approval, this.creation.timeoutMsOf(call));
    if (phase.name === 'routing') return this.chooseRoute(call, state, phase);

    const route = await this.routing.find(call, phase.attempt);
    if (!route) {
      const { provider: id, byok, startedAt } = phase.attempt;
      call.recordAttempt({ provider: { id }, byok, key: undefined }, startedAt, 'interrupted', 0n);
      const message = 'The provider key that this job ran on was removed.';
      if (call.mayHaveActed) return endEarly({ call, state }, outcomeUnknownAfter(message));
      return endEarly({ call, state }, { code: 'route_failed', message: `${message} Start it again.` });
    }
    const job = { call, state, attempt: phase.attempt, route };
    return phase.name === 'starting' ? this.start(job, phase) : this.poll(job, phase);
  }

  private async chooseRoute(call: Call, state: JobState, { toolMessage }: Routing): Promise<Transition> {
    call.toolMessage = toolMessage;
    if (!state.stopping) await this.applyCurrentRules(call, state);
    const routes = state.stopping ? [] : await this.routing.plan(call);
    await this.holds.coverNextAttempt(call, routes, state.deadline + HOLD_MARGIN_MS);
    const phase = startOnNextRoute(call, routes, Date.now());
    return phase ? { phase, waitMs: 0 } : endEarly({ call, state }, explainFailure(call, Date.now(), false));
  }

  /** Refuses if the caller could not make this call now. The arguments stay as they were given or approved. */
  private async applyCurrentRules(call: Call, state: JobState): Promise<void> {
    const { args, needsApproval } = call.request;
    const { kind, id, projectId, child, subject } = call.request.spender;
    const spender = await this.bus.request(refreshSpender, { kind, id, projectId, child, subject });
    checkToolAccess(spender, call.tool.descriptor, !needsApproval);
    withinDomainRules(spender, call.tool.descriptor, args);
    call.updateSpender(spender);
    state.request = call.request;
    if (spender.rules?.length) state.needsVersion2 = true;
  }

  private async isStillAllowed({ call, state, attempt }: RoutedJob): Promise<boolean> {
    try {
      await this.applyCurrentRules(call, state);
      return allowedAdapters(call).some(({ provider }) => provider.id === attempt.provider);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return false;
    }
  }

  private async start(job: RoutedJob, phase: Starting): Promise<Transition> {
    const { call, state, route } = job;
    const { generationId, spender } = call.request;
    const startId = `${generationId}:${call.state.attempts.length}:${phase.restarts}`;
    const start = state.stopping
      ? await this.startOnce.cancel(startId, spender)
      : await this.startOnce.start(generationId, startId, spender, (signal, onProgress) =>
          this.providerJobs.start(job, { signal, onProgress }),
        );
    const now = Date.now();
    if ('report' in start) return afterReport(job, start.report, now);

    const pulse =
      phase.pulse?.beat === start.beat
        ? { ...phase.pulse, misses: (phase.pulse.misses ?? 0) + 1 }
        : { beat: start.beat, seenAt: now, misses: 0 };
    if (Math.min(pulse.misses, (now - pulse.seenAt) / HEARTBEAT_MS) < MAX_MISSED_HEARTBEATS)
      return { phase: { ...phase, pulse }, waitMs: HEARTBEAT_MS, progress: start.progress };
    const mayRestart = canRestart(route.adapter) && phase.restarts < MAX_RESTARTS && !state.stopping;
    if (mayRestart && (await this.isStillAllowed(job))) {
      // The provider of a call bills again for the repeat.
      if (route.adapter.kind === 'call')
        call.recordAttempt(route, job.attempt.startedAt, 'interrupted', fullPriceOf(job.attempt));
      return { phase: { ...phase, restarts: phase.restarts + 1, pulse: undefined }, waitMs: 0 };
    }
    return abandon(job, 'interrupted', now);
  }

  private async poll(job: RoutedJob, phase: Running): Promise<Transition> {
    const { stopping } = job.state;
    const report = await this.providerJobs.pollOrCancel(job, phase);
    const now = Date.now();
    if (report.status === 'running' && stopping && now - stopping.since > STOP_TIMEOUT_MS)
      return abandon(job, 'cancelled', now);
    return afterReport(job, report, now);
  }

  /** The result is read only now, so that a job's state never holds it. */
  private async withResult(ending: Extract<Phase, { name: 'ending' }>): Promise<Settlement> {
    const { settlement } = ending;
    if (!ending.storesResult || settlement.status !== 'completed') return settlement;
    return { ...settlement, resultJson: await this.results.get(jobResults, settlement.generationId) };
  }

  private async settle(settlement: Settlement): Promise<Ending> {
    const { status, error, provider, servedBy, attempts, keepIdempotencyKey: mayHaveActed } = settlement;
    const settled = await this.holds.settle(settlement, Date.now());
    if (settled.outcome === 'settled')
      return { status, error, provider, servedBy, cached: false, usage: settled.usage };
    const usage = { costNanoUsd: 0n, chargedNanoUsd: 0n, isByok: attempts.at(-1)?.byok ?? false };
    return { status: 'failed', error: timedOut(mayHaveActed), provider, servedBy, cached: false, usage };
  }
}

/** Any other error may pass, so its step is repeated. */
function isRefusal(error: unknown): error is ToolboothError {
  return (
    error instanceof ToolboothError &&
    !hasCode(error, 'tools_unavailable', 'outcome_unknown', 'internal_error')
  );
}

/** The caller pays nothing, and the provider is taken to bill in full. */
function abandon(job: RoutedJob, status: 'interrupted' | 'cancelled', now: number): Transition {
  return afterReport(job, { status, costNanoUsd: 0n, providerCostNanoUsd: fullPriceOf(job.attempt) }, now);
}

function attemptOf(phase: Phase): JobAttempt | undefined {
  return 'attempt' in phase ? phase.attempt : undefined;
}
