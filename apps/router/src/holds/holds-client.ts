import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { Bus, unavailable } from '@toolbooth/bus';
import {
  type EarlierCall,
  type Failure,
  findEarlierCall,
  type Funding,
  generationTime,
  hasCode,
  type JsonText,
  type NanoUsd,
  type Operation,
  type OutputOf,
  placeHold,
  settleHold,
  type Settlement,
  type Spender,
  statusOfCode,
  textOf,
  toFailure,
  ToolboothError,
} from '@toolbooth/contracts';
import { retry, SETTINGS } from '@toolbooth/service';
import type { Call } from '../calls/call.js';
import { mayBeStored, storesResult } from '../calls/privacy.js';
import { nextStep } from '../routing/next-step.js';
import type { Route } from '../routing/route.js';
import type { RouterSettings } from '../settings.js';

/** After this long a request is sent again, since the replica that took it may have died. Repeats are harmless. */
const REQUEST_TIMEOUT_MS = 3000;
const MAX_HOLD_ATTEMPTS = 3;
const SETTLE_RETRY_DELAY_MS = 200;
/** How long a caller waits for its failure to be recorded. The release goes on after that. */
const RELEASE_TIMEOUT_MS = 4000;

export type Attribution = Pick<Settlement, 'provider' | 'servedBy'>;

export interface Outcome extends Pick<Settlement, 'status' | 'error'> {
  /** What the caller pays for. */
  costNanoUsd: NanoUsd;
  /** For a result that came from the cache, who had served it. */
  cachedFrom?: Attribution;
  resultJson?: JsonText;
}

/** A call's dealings with `billing`, from its first hold to its settlement. */
@Injectable()
export class HoldsClient {
  constructor(
    @Inject(SETTINGS) private readonly settings: RouterSettings,
    private readonly bus: Bus,
  ) {}

  /** Takes whatever hold the next route needs. Routes whose hold is refused are excluded from the call. */
  async coverNextAttempt(call: Call, routes: Route[], deadline: number): Promise<EarlierCall | undefined> {
    const { caps, state } = call;
    for (let step; (step = nextStep(routes, caps, state)).kind === 'hold';) {
      try {
        const earlier = await this.place(call, step.funding, deadline);
        if (earlier) return earlier;
      } catch (error) {
        if (!(error instanceof ToolboothError) || statusOfCode[error.code] !== 402) throw error;
        state.refusal ??= toFailure(error);
        // A refused own key does not move the call to credits: the organization chose not to pay with them.
        const refused = step.funding.mode === 'byok' ? routes : step.routes;
        state.excludedRoutes.push(...refused.map(({ id }) => id));
      }
    }
    return undefined;
  }

  /** Takes or replaces the hold. A call's first hold may instead find an earlier call under its idempotency key. */
  async place(
    { request, state, tool: { descriptor } }: Call,
    funding: Funding,
    deadline: number,
  ): Promise<EarlierCall | undefined> {
    const { generationId, spender, tool, clientTitle, labels, idempotency } = request;
    const step = (state.hold?.step ?? 0) + 1;
    const hold = {
      generationId,
      step,
      deadline,
      spender: withoutRules(spender),
      tool,
      source: clientTitle,
      labels,
      funding,
      // A call that only asks to be a job keeps a router busy like any other, so it counts as in flight.
      isJob: descriptor.job !== null || request.needsApproval === true,
      idempotency,
    };
    const answer = await this.askBeforeAttempt(placeHold, hold);
    if (answer.outcome === 'repeat') return answer;

    const { capNanoUsd, lossBudgetSpent } = answer;
    if (funding.mode === 'credits' && funding.lowestCapNanoUsd < funding.capNanoUsd)
      state.loweredCapNanoUsd = capNanoUsd < funding.capNanoUsd ? capNanoUsd : null;
    state.hold = { step, byok: funding.mode === 'byok', capNanoUsd, lossBudgetSpent };
    return undefined;
  }

  async findEarlierCall({ request: { spender, idempotency } }: Call): Promise<EarlierCall | undefined> {
    if (!idempotency) return undefined;
    return this.askBeforeAttempt(findEarlierCall, { spender: withoutRules(spender), idempotency });
  }

  /** Keeps the hold as it is, until a later deadline. */
  async extend(call: Call, deadline: number): Promise<void> {
    if (!call.state.hold) return;
    const { byok, capNanoUsd } = call.state.hold;
    const funding: Funding = byok
      ? { mode: 'byok', capNanoUsd }
      : { mode: 'credits', capNanoUsd, lowestCapNanoUsd: capNanoUsd };
    await this.place(call, !byok && capNanoUsd === 0n ? { mode: 'free' } : funding, deadline);
  }

  /** Keeps trying until the deadline, since nothing else may end a hold whose settlement might have committed. */
  settle(settlement: Settlement, deadline: number): Promise<OutputOf<typeof settleHold>> {
    const shouldRetry = (error: unknown): boolean => hasCode(error, 'outcome_unknown', 'tools_unavailable');
    return retry(() => this.bus.request(settleHold, settlement, Date.now() + REQUEST_TIMEOUT_MS), {
      deadline,
      delayMs: SETTLE_RETRY_DELAY_MS,
      shouldRetry,
    }).catch((cause: unknown) => {
      if (!shouldRetry(cause)) throw cause;
      throw new ToolboothError(
        'outcome_unknown',
        'The call ran, but its charge could not be confirmed. Repeat it with the same Idempotency-Key, or check your activity.',
        { cause },
      );
    });
  }

  /** Ends a failed call's hold, if it has one. If `billing` never hears of it, the hold expires uncharged. */
  async release(call: Call, error: Failure, deadline: number): Promise<void> {
    if (!call.state.hold) return;
    const settlement = this.settlementOf(call, { status: 'failed', error, costNanoUsd: 0n });
    const released = this.settle(settlement, deadline).catch(() => undefined);
    await Promise.race([released, sleep(RELEASE_TIMEOUT_MS, undefined, { ref: false })]);
  }

  /** A job whose tool was removed has no `tool`. */
  settlementOf(
    call: Pick<Call, 'request' | 'state' | 'mayHaveActed'> & Partial<Pick<Call, 'tool'>>,
    { status, error, costNanoUsd, cachedFrom, resultJson }: Outcome,
  ): Settlement {
    const { generationId, spender, args } = call.request;
    const { attempts, operatorCostNanoUsd } = call.state;
    const last = attempts.at(-1);
    const { provider = null, servedBy = null } = cachedFrom ?? (last && this.attribute(last)) ?? {};
    return {
      generationId,
      organizationId: spender.organizationId,
      status,
      error,
      provider,
      servedBy,
      costNanoUsd,
      operatorCostNanoUsd,
      cached: cachedFrom !== undefined,
      latencyMs: Math.max(0, Date.now() - generationTime(generationId)),
      attempts,
      argumentsJson: spender.storesArguments && mayBeStored(call) ? JSON.stringify(args) : undefined,
      resultJson: resultJson && storesResult(call) ? textOf(resultJson) : undefined,
      keepIdempotencyKey: call.mayHaveActed,
    };
  }

  /** On credits the caller's provider is the platform, and `servedBy` names the upstream. */
  attribute(attempt?: { provider: string; byok: boolean }): { provider: string; servedBy: string | null } {
    return attempt?.byok
      ? { provider: attempt.provider, servedBy: null }
      : { provider: this.settings.TOOLBOOTH_PLATFORM_ID, servedBy: attempt?.provider ?? null };
  }

  private askBeforeAttempt<Input, Output>(
    operation: Operation<Input, Output>,
    input: Input,
  ): Promise<Output> {
    return retry(() => this.bus.request(operation, input, Date.now() + REQUEST_TIMEOUT_MS), {
      maxAttempts: MAX_HOLD_ATTEMPTS,
      shouldRetry: (error) => hasCode(error, 'outcome_unknown'),
    }).catch((error: unknown) => {
      // No provider was called, and a hold that did commit expires uncharged.
      throw hasCode(error, 'outcome_unknown') ? unavailable(error) : error;
    });
  }
}

/** Rules can be long, and `billing` does not read them. */
function withoutRules(spender: Spender): Spender {
  return spender.rules?.length ? { ...spender, rules: undefined } : spender;
}
