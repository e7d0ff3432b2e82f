import { Injectable } from '@nestjs/common';
import { decode, encode } from '@toolbooth/bus';
import {
  type Ending,
  hasCode,
  type InputOf,
  type OutputOf,
  type Settlement,
  type stepJob,
  toFailure,
  ToolboothError,
} from '@toolbooth/contracts';
import { explainFailure } from '../generations/explain-failure.js';
import type { Generation } from '../generations/generation.js';
import { Generations } from '../generations/generations.js';
import { LedgerClient } from '../generations/ledger-client.js';
import { afterReport, endingShort, lostTrack, startingOn, timedOut, type Transition } from './job-phases.js';
import type { JobState, Running, Starting } from './job-state.js';
import { BEAT_MS, Launches } from './launches.js';
import { type JobOnRoute, ProviderJobs } from './provider-jobs.js';

/** How long a provider is given to confirm a stop and say what it cost. */
const STOP_PATIENCE_MS = 120_000;
/** How far a hold outlasts its job's deadline: time to stop the provider and to settle, through an outage. */
const HOLD_MARGIN_MS = 15 * 60_000;
/** A launch whose pulse has not moved for this long died with its replica. */
const SILENCE_MS = 4 * BEAT_MS;
const MAX_RESTARTS = 2;

/** Carries a job one step on. A step that throws has changed nothing that matters, and is repeated. */
@Injectable()
export class JobSteps {
  constructor(
    private readonly generations: Generations,
    private readonly providerJobs: ProviderJobs,
    private readonly launches: Launches,
    private readonly ledger: LedgerClient,
  ) {}

  async step(request: InputOf<typeof stepJob>): Promise<OutputOf<typeof stepJob>> {
    const state = decode(request.state) as JobState;
    if (state.phase.name === 'ending') return { ending: await this.settle(state.phase.settlement) };

    const now = Date.now();
    if (request.cancel || now >= state.deadline)
      state.stopping ??= { reason: request.cancel ? 'cancelled' : 'timed out', since: now };
    const generation = this.generations.resume(state.order, state.trail);
    const {
      phase,
      waitMs,
      progress = null,
    } = await this.carryOn(generation, state, state.phase).catch((error: unknown) => {
      if (
        !(error instanceof ToolboothError) ||
        hasCode(error, 'tools_unavailable', 'outcome_unknown', 'internal_error')
      )
        throw error;
      // The ledger answers `conflict` for a hold that has expired.
      return endingShort(generation, state, error.code === 'conflict' ? timedOut : toFailure(error));
    });

    const latest =
      'attempt' in phase ? phase.attempt : (state.trail.attempts.at(-1) ?? (state.phase as Starting).attempt);
    return {
      state: encode({ ...state, phase }),
      waitMs,
      progress,
      ...generation.attribute(latest.provider, latest.byok),
    };
  }

  private async carryOn(
    generation: Generation,
    state: JobState,
    phase: { name: 'routing' } | Starting | Running,
  ): Promise<Transition> {
    if (!state.holdExtended) {
      await generation.extendHold(state.deadline + HOLD_MARGIN_MS);
      state.holdExtended = true;
    }
    if (phase.name === 'routing') return this.route(generation, state);

    const job = await this.providerJobs.onRoute(generation, phase.attempt);
    if (!job)
      throw new ToolboothError(
        'route_failed',
        'The provider key that this job ran on was removed. Start it again.',
      );
    return phase.name === 'starting' ? this.start(job, state, phase) : this.follow(job, state, phase);
  }

  private async route(generation: Generation, state: JobState): Promise<Transition> {
    const routes = state.stopping ? [] : await this.generations.routesOf(generation);
    const move = await generation.advance(routes, state.deadline + HOLD_MARGIN_MS);
    if (move.kind === 'attempt') return { phase: startingOn(move, Date.now()), waitMs: 0 };
    return endingShort(generation, state, explainFailure(state.trail, Date.now(), false));
  }

  private async start(job: JobOnRoute, state: JobState, phase: Starting): Promise<Transition> {
    const { generationId } = state.order;
    const launchId = `${generationId}:${state.trail.attempts.length}:${phase.restarts}`;
    const launch = state.stopping
      ? await this.launches.callOff(launchId)
      : await this.launches.launch(generationId, launchId, (signal) =>
          this.providerJobs.start(job, state.deadline, signal),
        );
    const now = Date.now();
    if ('report' in launch) return afterReport(job, state, launch.report, now);

    const pulse = phase.pulse?.beat === launch.beat ? phase.pulse : { beat: launch.beat, seenAt: now };
    if (now - pulse.seenAt < SILENCE_MS) return { phase: { ...phase, pulse }, waitMs: BEAT_MS };
    if (job.adapter.safeToRestart && phase.restarts < MAX_RESTARTS && !state.stopping) {
      return { phase: { ...phase, restarts: phase.restarts + 1, pulse: undefined }, waitMs: 0 };
    }
    job.generation.recordEnd(job.route, phase.attempt.startedAt, 'interrupted', 0n);
    throw new ToolboothError(
      'route_failed',
      'Toolbooth was interrupted while the job was starting. It was not charged; start it again.',
    );
  }

  private async follow(job: JobOnRoute, state: JobState, phase: Running): Promise<Transition> {
    const { stopping } = state;
    const report = await this.providerJobs.follow(job, phase, stopping !== undefined);
    const now = Date.now();
    const isStuck = report.status === 'running' && stopping && now - stopping.since > STOP_PATIENCE_MS;
    return afterReport(job, state, isStuck ? lostTrack(job, 'It did not confirm the stop.') : report, now);
  }

  private async settle(settlement: Settlement): Promise<Ending> {
    const { status, error, provider, servedBy, attempts } = settlement;
    const settled = await this.ledger.settle(settlement, Date.now());
    if (settled.outcome === 'settled')
      return { status, error, provider, servedBy, cached: false, usage: settled.usage };
    const usage = { costNanoUsd: 0n, chargedNanoUsd: 0n, isByok: attempts.at(-1)?.byok ?? false };
    return { status: 'failed', error: timedOut, provider, servedBy, cached: false, usage };
  }
}
