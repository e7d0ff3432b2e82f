import {
  type Failure,
  generationTime,
  least,
  most,
  type NanoUsd,
  type OutputOf,
  type settleHold,
  type Settlement,
  usd,
} from '@toolbooth/contracts';
import type { Hold } from '../generated/client.js';
import { addToMeter } from '../limits/counters.js';
import { limitsOn } from '../limits/limits.js';
import { limitNotices, lowBalanceNotices } from '../notices/crossings.js';
import type { Terms } from '../plans/terms.js';
import { useAllowance } from './allowance.js';
import type { Draft } from './draft.js';
import { entryOf, type Report, usageOf } from './entry.js';

/** Beyond this a provider's figure is nonsense, and enough of them would overflow the day's totals. */
const LARGEST_COST = usd(100_000);

export type Settled = OutputOf<typeof settleHold>;

export function settle(draft: Draft, settlement: Settlement, terms: Terms): Settled {
  const { generationId } = settlement;
  expireIfDue(draft, generationId, terms, settlement);
  const hold = draft.book.holds.get(generationId);
  if (hold) end(draft, hold, settlement, false, terms);

  const entry = draft.entries.get(generationId);
  return entry && !entry.expired ? { outcome: 'settled', usage: usageOf(entry) } : { outcome: 'expired' };
}

/** Ends a hold that is past its deadline with a failed, uncharged record. A `late` report adds its detail. */
export function expireIfDue(draft: Draft, generationId: string, terms: Terms, late?: Report): void {
  const hold = draft.book.holds.get(generationId);
  if (!hold || hold.deadlineMs > draft.now) return;
  const report: Report = {
    provider: null,
    servedBy: null,
    operatorCostNanoUsd: 0n,
    latencyMs: hold.deadlineMs - generationTime(hold.id),
    attempts: [],
    ...late,
    status: 'failed',
    error: expiryOf(hold),
    costNanoUsd: 0n,
    cached: false,
    keepIdempotencyKey: hold.unsafeToRepeat,
  };
  end(draft, hold, report, true, terms);
}

function expiryOf({ unsafeToRepeat, isJob }: Hold): Failure {
  const message = 'The call did not end by its deadline, and was not charged.';
  if (unsafeToRepeat)
    return { code: 'outcome_unknown', message: `${message} Check its effect before you repeat it.` };
  return { code: isJob ? 'job_timed_out' : 'upstream_timeout', message: `${message} Try again.` };
}

function end(draft: Draft, hold: Hold, report: Report, expired: boolean, terms: Terms): void {
  const { account } = draft;
  draft.removeHold(hold);

  // An own key's provider bills what it bills, so there only the charge is cut.
  const cost = least(most(report.costNanoUsd, 0n), hold.isByok ? LARGEST_COST : hold.cap);
  const price = hold.isByok
    ? terms.byokFee.of(useAllowance(account, terms.allowanceOf(account), cost, hold.allowance))
    : terms.creditsFee.addedTo(cost);
  const charged = least(price, hold.amount);
  const byokCost = hold.isByok ? cost : 0n;
  const providerCost = least(most(report.operatorCostNanoUsd, 0n), LARGEST_COST);
  const loss = most(0n, providerCost - (cost - byokCost));

  account.lossDay += loss;
  if (cost > 0n) count(draft, hold, charged, byokCost);
  draft.addEntry(entryOf(hold, report, { cost, charged, providerCost, loss }, expired));
  const keepsClaim = report.status === 'completed' || cost > 0n || report.keepIdempotencyKey;
  if (hold.claimId !== null && !keepsClaim) draft.freeClaim(hold.claimId, hold.id);
}

function count(draft: Draft, hold: Hold, charged: NanoUsd, byokCost: NanoUsd): void {
  const { account, notices, now } = draft;
  account.chargedDay += charged;
  account.chargedMonth += charged;
  account.chargedTotal += charged;
  account.byokMonth += byokCost;
  const meters = draft.metersOf(hold);
  for (const meter of meters) addToMeter(meter, charged, byokCost);

  notices.push(...lowBalanceNotices(account, charged, now));
  for (const limit of limitsOn(account, ...meters)) notices.push(...limitNotices(limit, now));
}
