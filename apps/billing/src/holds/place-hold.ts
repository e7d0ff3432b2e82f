import {
  callerIdOf,
  DAY_MS,
  type EarlierCall,
  type Failure,
  type GrantedHold,
  type HoldRequest,
  type KeyedRequest,
  ToolboothError,
} from '@toolbooth/contracts';
import type { Claim, Entry, Hold } from '../generated/client.js';
import { limitsOn, setLimit } from '../limits/limits.js';
import { limitNotices } from '../notices/thresholds.js';
import type { PlansService } from '../plans/plans.service.js';
import { stableId } from '../stable-id.js';
import { checkCallsInFlight, checkPlan, checkRate, countAgainstRate, fund } from './admission.js';
import type { ChangeSet, Payer } from '../ledger/change-set.js';
import { endingOf, storableLabel, storableLabels } from './entry.js';
import { alreadyEnded, arrivedTooLate, keyReused } from './refusals.js';
import { expireIfDue } from './settle-hold.js';

const CLAIM_TTL_MS = DAY_MS;
/** Routers of 0.1 do not send `isJob`. During an upgrade, their holds for longer than this are jobs'. */
const MAX_CALL_MS = 10 * 60_000;

export function payerOf({ spender }: HoldRequest): Payer {
  return {
    spenderKind: spender.kind,
    spenderId: spender.id,
    childId: spender.child?.id ?? null,
    projectId: spender.projectId,
  };
}

export function claimIdOf({ spender, idempotency }: KeyedRequest): string | null {
  return idempotency ? stableId('idem', spender.organizationId, callerIdOf(spender), idempotency.key) : null;
}

/** Whether a request repeats the call that has this claim. Another request under the same key is refused. */
export function isRepeatOf(claim: Claim, { idempotency }: KeyedRequest, now: number): boolean {
  if (claim.expiresMs <= now) return false;
  if (claim.fingerprint !== idempotency?.fingerprint) throw ToolboothError.from(keyReused);
  return true;
}

export function earlierCall(generationId: string, entry: Entry | null | undefined): EarlierCall {
  return { outcome: 'repeat', generationId, ending: entry ? endingOf(entry) : null };
}

/** Decides a hold. A refusal is thrown as a `ToolboothError`, and moves no money. */
export function place(
  changes: ChangeSet,
  request: HoldRequest,
  claimId: string | null,
  plans: PlansService,
): GrantedHold | EarlierCall {
  const { generationId, idempotency } = request;
  expireIfDue(changes, generationId, plans);
  if (changes.entries.has(generationId)) {
    if (request.step > 1) throw ToolboothError.from(alreadyEnded);
    return earlierCall(generationId, changes.entries.get(generationId));
  }

  const earlier = changes.state.holds.get(generationId);
  if (earlier && earlier.step >= request.step) return granted(changes, earlier, plans);
  if (request.deadline <= changes.now) throw ToolboothError.from(arrivedTooLate);

  const claim = claimId === null || earlier ? undefined : changes.claims.get(claimId);
  if (claim && isRepeatOf(claim, request, changes.now))
    return earlierCall(claim.generationId, changes.entries.get(claim.generationId));

  const hold = admit(changes, request, earlier, claimId, plans);
  if (earlier) changes.removeHold(earlier);
  else if (claimId !== null && idempotency) {
    const { fingerprint } = idempotency;
    changes.addClaim({ id: claimId, generationId, fingerprint, expiresMs: changes.now + CLAIM_TTL_MS });
  }
  changes.addHold(hold);
  return granted(changes, hold, plans);
}

function admit(
  changes: ChangeSet,
  request: HoldRequest,
  earlier: Hold | undefined,
  claimId: string | null,
  plans: PlansService,
): Hold {
  const { account, now } = changes;
  const { spender, funding } = request;
  const payer = earlier ?? payerOf(request);
  const [meter, project, child] = changes.metersOf(payer);
  const isJob = request.isJob ?? request.deadline - now > MAX_CALL_MS;
  const { endUser, tags } = earlier ?? storableLabels(request.labels);
  setLimit(meter, spender.limit);
  setLimit(project, spender.projectLimit);
  if (child) setLimit(child, spender.child?.limit ?? null);

  refuseWith(checkPlan(account, funding, plans));
  if (!earlier) refuseWith(checkRate(spender, meter, plans.planOf(account).requests_per_minute, now));
  if (!earlier && !isJob) refuseWith(checkCallsInFlight(account, plans));
  const grant = changes.without(earlier, () =>
    fund(funding, account, limitsOn(account, meter, project, child), plans),
  );
  if ('failure' in grant) {
    if (grant.against) changes.notices.push(...limitNotices(grant.against.limit, now, grant.against.needed));
    throw ToolboothError.from(grant.failure);
  }
  if (!earlier) countAgainstRate(meter, now);

  return {
    id: request.generationId,
    organizationId: spender.organizationId,
    projectId: payer.projectId,
    spenderKind: payer.spenderKind,
    spenderId: payer.spenderId,
    childId: payer.childId,
    userId: spender.userId,
    tool: storableLabel(request.tool),
    clientTitle: request.source ? storableLabel(request.source) : null,
    step: request.step,
    deadlineMs: request.deadline,
    isJob,
    isByok: funding.mode === 'byok',
    cap: grant.cap,
    amount: grant.amount,
    allowance: grant.allowance,
    claimId: earlier ? earlier.claimId : claimId,
    unsafeToRepeat: earlier?.unsafeToRepeat ?? request.idempotency?.unsafeToRepeat ?? false,
    endUser,
    tags,
  };
}

function refuseWith(failure: Failure | undefined): void {
  if (failure) throw ToolboothError.from(failure);
}

function granted({ account }: ChangeSet, { cap }: Hold, plans: PlansService): GrantedHold {
  return { outcome: 'held', capNanoUsd: cap, lossBudgetSpent: plans.isLossBudgetSpent(account) };
}
