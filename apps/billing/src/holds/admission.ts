import { type Failure, type Funding, least, most, type NanoUsd, type Spender } from '@toolbooth/contracts';
import type { Account, Hold, Meter } from '../generated/client.js';
import { balanceOf } from '../limits/counters.js';
import { type Limit, remainingOf } from '../limits/limits.js';
import type { Terms } from '../plans/terms.js';
import { coveredByAllowance } from './allowance.js';
import * as refusals from './refusals.js';

const MINUTE_MS = 60_000;

export type Grant = Pick<Hold, 'cap' | 'amount' | 'allowance'>;

export interface Refusal {
  failure: Failure;
  /** Set where a limit refused: that limit, and the least that the call needed of it. */
  against?: { limit: Limit; needed: NanoUsd };
}

export function checkPlan(account: Account, funding: Funding, terms: Terms): Failure | undefined {
  const plan = terms.planOf(account);
  if (!plan.tools) return refusals.notInPlan(account.plan, 'tools');
  if (funding.mode === 'byok' && !plan.own_keys) return refusals.notInPlan(account.plan, 'own keys');
  return undefined;
}

/** A spender's minute starts with its first call after the last minute ended. */
export function checkRate(
  spender: Spender,
  meter: Meter,
  planRate: number,
  now: number,
): Failure | undefined {
  const asked = spender.requestsPerMinute ?? planRate;
  const perMinute = spender.rateSetByOperator ? asked : Math.min(asked, planRate);
  const leftMs = meter.minuteStartMs + MINUTE_MS - now;
  return leftMs > 0 && meter.minuteCalls >= perMinute ? refusals.overRate(perMinute, leftMs) : undefined;
}

export function countAgainstRate(meter: Meter, now: number): void {
  if (now >= meter.minuteStartMs + MINUTE_MS) {
    meter.minuteStartMs = now;
    meter.minuteCalls = 0;
  }
  meter.minuteCalls++;
}

export function checkCallsInFlight(account: Account, terms: Terms): Failure | undefined {
  const allowed = terms.callsInFlightOf(account);
  return account.callsInFlight >= allowed ? refusals.overCallsInFlight(allowed) : undefined;
}

/** Sizes a hold to what the balance and every limit can cover. */
export function fund(funding: Funding, account: Account, limits: Limit[], terms: Terms): Grant | Refusal {
  switch (funding.mode) {
    case 'credits':
      return fundOnCredits(funding.capNanoUsd, funding.lowestCapNanoUsd, account, limits, terms);
    case 'byok':
      return fundOnOwnKey(funding.capNanoUsd, account, limits, terms);
    case 'free':
      return { cap: 0n, amount: 0n, allowance: 0n };
  }
}

function availableOf(account: Account): NanoUsd {
  return most(0n, balanceOf(account) - account.held);
}

function refuseAt(limit: Limit, needed: NanoUsd): Refusal {
  return { failure: refusals.shortOfLimit(needed, limit), against: { limit, needed } };
}

function fundOnCredits(
  fullCap: NanoUsd,
  lowestCap: NanoUsd,
  account: Account,
  limits: Limit[],
  { creditsFee }: Terms,
): Grant | Refusal {
  const needed = creditsFee.addedTo(least(lowestCap, fullCap));
  const available = availableOf(account);
  if (available < needed || balanceOf(account) <= 0n)
    return { failure: refusals.shortOfCredits(needed, available) };

  let room = available;
  for (const limit of limits) {
    const remaining = remainingOf(limit);
    if (remaining < needed) return refuseAt(limit, needed);
    room = least(room, remaining);
  }
  const cap = least(fullCap, creditsFee.largestWithin(room));
  return { cap, amount: creditsFee.addedTo(cap), allowance: 0n };
}

function fundOnOwnKey(cap: NanoUsd, account: Account, limits: Limit[], terms: Terms): Grant | Refusal {
  const allowance = coveredByAllowance(account, terms.allowanceOf(account), cap);
  const fee = terms.byokFee.of(cap - allowance);
  const available = availableOf(account);
  if (available < fee) return { failure: refusals.shortOfByokFee(fee, available) };

  for (const limit of limits) {
    const needed = limit.includeByok ? cap + fee : fee;
    if (remainingOf(limit) < needed) return refuseAt(limit, needed);
  }
  return { cap, amount: fee, allowance };
}
