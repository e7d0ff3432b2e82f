import { Injectable } from '@nestjs/common';
import {
  type CallAnswer,
  type EarlierCall,
  type Ending,
  governResultJson,
  hasCode,
  type JsonText,
  SETTLEMENT_GRACE_MS,
  textOf,
  toFailure,
  ToolboothError,
  type ToolCall,
  type ToolResult,
} from '@toolbooth/contracts';
import type { Reserve } from '@toolbooth/egress';
import type { MemoryLease } from '@toolbooth/service';
import { HoldsClient } from '../holds/holds-client.js';
import { JobCreationService } from '../jobs/job-creation.service.js';
import { LargeResultsService, reserveOrRefuse } from '../large-results/large-results.service.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { replays } from '../results/collections.js';
import { ResultsService } from '../results/results.service.js';
import { StorageQuotas } from '../results/storage-quotas.js';
import { RoutingService } from '../routing/routing.service.js';
import { type Answer, AttemptsService } from './attempts.service.js';
import { Call } from './call.js';
import {
  replayExpired,
  resultLost,
  settledTooLate,
  stillRunning,
  asRecorded,
  errorForCaller,
} from './call-errors.js';
import { readRequest } from './call-request.js';
import { ResultCache } from './result-cache.js';

const STORE_RETRY_MS = 2000;

/** The path of a call: validate, plan the routes, hold, try the routes, settle, and only then answer. */
@Injectable()
export class CallRunner {
  constructor(
    private readonly registry: ToolRegistry,
    private readonly routing: RoutingService,
    private readonly holds: HoldsClient,
    private readonly attempts: AttemptsService,
    private readonly jobs: JobCreationService,
    private readonly cache: ResultCache,
    private readonly results: ResultsService,
    private readonly quotas: StorageQuotas,
    private readonly largeResults: LargeResultsService,
  ) {}

  async call(input: ToolCall): Promise<CallAnswer> {
    const tool = this.registry.find(input.tool);
    const request = readRequest(input, tool);
    const isJob = tool.descriptor.job !== null || input.asJob === true || request.needsApproval === true;
    const call = new Call(request, tool, isJob);
    try {
      return await this.largeResults.withLease(request.spender.organizationId, input.deadline, (lease) =>
        this.run(call, input, lease).catch((error: unknown) =>
          this.replayIfNoRoute(call, input, lease, error),
        ),
      );
    } catch (error) {
      throw call.state.hold ? asRecorded(error) : error;
    }
  }

  private async run(call: Call, input: ToolCall, lease: MemoryLease): Promise<CallAnswer> {
    const { deadline, recipient } = input;
    const reserve = reserveOrRefuse(lease, deadline);
    const routes = await this.routing.plan(call);
    if (call.isJob) {
      const started = await this.jobs.create(call, routes, deadline);
      return 'job' in started ? started : this.replay(call, started, input, reserve);
    }

    const cacheKey = input.cache && this.cache.keyOf(call, routes);
    const cached = cacheKey ? await this.cache.get(cacheKey, input.cache?.max_age ?? 0, reserve) : undefined;

    const holdDeadline = deadline + SETTLEMENT_GRACE_MS;
    const earlier = cached
      ? await this.holds.place(call, { mode: 'free' }, holdDeadline)
      : await this.holds.coverNextAttempt(call, routes, holdDeadline);
    if (earlier) return this.replay(call, earlier, input, reserve);

    let answer: Answer;
    try {
      if (call.request.idempotency) this.quotas.requireRoom(call.request.spender.organizationId, replays);
      answer = cached ?? (await this.attempts.tryRoutes(call, routes, lease, deadline));
      // Before the charge too, so that nobody pays for a result that the gateway cannot take.
      answer.resultJson = await this.largeResults
        .forGateway(answer.resultJson, recipient, deadline)
        .catch((error: unknown) => {
          throw resultLost(call, error);
        });
      // Stored before the charge, so that a charged call can always be replayed.
      if (call.request.idempotency) await this.storeForReplay(call, answer, deadline);
    } catch (error) {
      await this.holds.release(call, toFailure(error), holdDeadline);
      throw errorForCaller(error, call);
    }

    const result = await this.charge(call, answer, holdDeadline);
    if (cacheKey && answer.isCacheable) this.cache.set(cacheKey, call, result);
    return result;
  }

  /** The first call under the key may have been charged while it still had a route. */
  private async replayIfNoRoute(
    call: Call,
    input: ToolCall,
    lease: MemoryLease,
    error: unknown,
  ): Promise<CallAnswer> {
    const hasNoRoute =
      !call.state.hold && hasCode(error, 'tool_requires_own_key', 'no_allowed_providers', 'tool_price_limit');
    const earlier = hasNoRoute && (await this.holds.findEarlierCall(call));
    if (!earlier) throw error;
    return this.replay(call, earlier, input, reserveOrRefuse(lease, input.deadline));
  }

  private async storeForReplay(call: Call, { resultJson }: Answer, deadline: number): Promise<void> {
    const { generationId: id, spender } = call.request;
    const retryUntil = Math.min(Date.now() + STORE_RETRY_MS, deadline);
    try {
      await this.results.put(replays, id, textOf(resultJson), { owner: spender, retryUntil });
    } catch (error) {
      throw resultLost(call, error);
    }
  }

  private async charge(call: Call, answer: Answer, deadline: number): Promise<ToolResult> {
    const { resultJson, costNanoUsd, cachedFrom } = answer;
    const settlement = this.holds.settlementOf(call, {
      status: 'completed',
      error: null,
      costNanoUsd,
      cachedFrom,
      resultJson,
    });
    try {
      const settled = await this.holds.settle(settlement, deadline);
      if (settled.outcome === 'expired') throw settledTooLate();
      return toResult(settlement.generationId, settlement, settled.usage, resultJson);
    } catch (error) {
      throw resultLost(call, error);
    }
  }

  /** The first call under the key may have run as a job or not, whatever this one asks for. */
  private async replay(
    { request, policy, tool }: Call,
    { generationId, ending }: EarlierCall,
    { recipient, deadline }: ToolCall,
    reserve: Reserve,
  ): Promise<CallAnswer> {
    const stored =
      ending && !ending.error ? await this.results.get(replays, generationId, reserve) : undefined;
    if (ending && stored !== undefined) {
      const governed = governResultJson(policy, tool.descriptor.pages, stored);
      const resultJson = await this.largeResults.forGateway(governed, recipient, deadline);
      return { ...toResult(generationId, ending, ending.usage, resultJson), replayed: true };
    }
    const job = await this.jobs.find(generationId, request.spender.projectId).catch((error: unknown) => {
      // While `jobs` is away, the ledger still knows of a call that runs or has failed.
      if (ending && !ending.error) throw error;
    });
    if (job) return { kind: 'job', job, replayed: true };
    if (!ending) throw stillRunning();
    throw asRecorded(ending.error ? ToolboothError.from(ending.error) : replayExpired());
  }
}

function toResult(
  generationId: string,
  { provider, servedBy, cached }: Omit<Ending, 'usage'>,
  usage: Ending['usage'],
  resultJson: JsonText,
): ToolResult {
  return {
    kind: 'result',
    generationId,
    provider: provider ?? '',
    servedBy,
    resultJson,
    usage,
    cached,
    replayed: false,
  };
}
