import { defineOperation, defineSharedOperation } from '../bus/operation.js';
import type { Spender } from '../callers/caller.js';
import type { Failure } from '../errors/toolbooth-error.js';
import type { NanoUsd } from '../money/nano-usd.js';
import type { CallLabels } from '../tools/call-labels.js';

export interface Usage {
  costNanoUsd: NanoUsd;
  chargedNanoUsd: NanoUsd;
  isByok: boolean;
}

/** What a hold is for. Amounts are costs before any fee: `billing` adds the fees. */
export type Funding =
  | {
      mode: 'credits';
      capNanoUsd: NanoUsd;
      /** The cap may be lowered this far to fit a balance or limit. A 402 names the hold for this amount. */
      lowestCapNanoUsd: NanoUsd;
    }
  /** The most that the call can cost at list price on the organization's own keys. */
  | { mode: 'byok'; capNanoUsd: NanoUsd }
  /** A cache hit: it holds nothing and needs no balance, but passes the plan and the rate like any call. */
  | { mode: 'free' };

export interface HoldRequest {
  generationId: string;
  /**
   * Counts from 1. A later step replaces the generation's hold (own keys, then credits; a job's longer life)
   * and is not counted against the rate again. If it is refused, the earlier hold stands.
   */
  step: number;
  /** When the hold expires, in epoch milliseconds. A request that arrives later changes nothing. */
  deadline: number;
  spender: Spender;
  tool: string;
  /** The caller's title (`X-Title`). */
  source: string | null;
  labels?: CallLabels;
  funding: Funding;
  /** A job's hold does not count as a call in flight. Routers of 0.1 leave this out. */
  isJob?: boolean;
  idempotency?: {
    key: string;
    /** A hash of the tool, arguments and routing. */
    fingerprint: string;
    /** The tool can change something, so a hold that expires leaves the key on `outcome_unknown`. */
    unsafeToRepeat: boolean;
  };
}

export interface GrantedHold {
  outcome: 'held';
  /** The most that the call may cost: the cap asked for, or a lowered one. */
  capNanoUsd: NanoUsd;
  /** The organization's losses today are past its budget, so the operator's paid keys are closed to it. */
  lossBudgetSpent: boolean;
}

/** The idempotency key belongs to an earlier call with the same fingerprint. Nothing was held. */
export interface EarlierCall {
  outcome: 'repeat';
  generationId: string;
  /** Null while that call runs. */
  ending: Ending | null;
}

/**
 * Refuses with a 402 or 429 code, with `idempotency_key_reused`, or with `conflict` for a later step of a
 * generation that has ended.
 */
export const placeHold = defineSharedOperation<HoldRequest, GrantedHold | EarlierCall>('billing.ledger.hold');

export type KeyedRequest = Pick<HoldRequest, 'spender' | 'idempotency'>;

/** For a call that cannot ask for a hold. It refuses with `idempotency_key_reused` as a hold would. */
export const findEarlierCall = defineOperation<KeyedRequest, EarlierCall | undefined>(
  'billing.ledger.earlier-call',
);

export interface Attempt {
  provider: string;
  byok: boolean;
  /** `ok`, or the kind of failure. */
  outcome: string;
  /** Since the call began. */
  startedMs: number;
  latencyMs: number;
  httpStatus?: number;
}

export interface Settlement {
  generationId: string;
  organizationId: string;
  status: 'completed' | 'failed' | 'cancelled';
  error: Failure | null;
  /** The platform id on credits, else the provider of the own key. Null if no route was tried. */
  provider: string | null;
  servedBy: string | null;
  /** What the caller pays for, before fees. On credits it is cut to the hold's cap. Zero releases the hold. */
  costNanoUsd: NanoUsd;
  /** What providers billed the operator for all attempts. Whatever exceeds the cost is a loss. */
  operatorCostNanoUsd: NanoUsd;
  cached: boolean;
  latencyMs: number;
  attempts: Attempt[];
  /** These two are present only where the privacy rules allow. */
  argumentsJson?: string;
  resultJson?: string;
  /** An uncharged failure frees its idempotency key, unless it reached a tool that can change something. */
  keepIdempotencyKey: boolean;
}

/** How a generation ended, as the ledger recorded it. */
export interface Ending extends Pick<Settlement, 'status' | 'error' | 'provider' | 'servedBy' | 'cached'> {
  usage: Usage;
}

/**
 * Ends a hold, once: it writes the charge and the activity record as one row. A repeat gets the same answer.
 * `expired` means that the hold's deadline passed first, so nothing was charged.
 */
export const settleHold = defineSharedOperation<
  Settlement,
  { outcome: 'settled'; usage: Usage } | { outcome: 'expired' }
>('billing.ledger.settle');
