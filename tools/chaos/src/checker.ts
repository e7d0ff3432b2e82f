import { inspect } from 'node:util';

/** What a client saw of one call, over all its repeats. Amounts are nano-dollars. */
export interface ObservedCall {
  /** Also its source in the ledger, and a word of its arguments. */
  name: string;
  isJob: boolean;
  /** The generation that it was answered with, as a result or as a job that ended. */
  answer?: { id: string; charged: bigint };
  hasIdempotencyKey: boolean;
  /** Each request that was sent for it, in order. */
  tries: Try[];
}

export interface Try {
  sentAt: number;
  /** `ok`, an error's code, or `lost` if no answer came. */
  code: string;
}

export interface Entry {
  id: string;
  source: string;
  organizationId: string;
  spenderId: string;
  charged: bigint;
  /** When its first provider was called. Its hold, and so its claim of an idempotency key, came before. */
  calledAt: number | null;
}

export interface Account {
  organizationId: string;
  keyId: string;
  keyLimit?: bigint;
  credited: bigint;
  /** As the API reports them. */
  used: bigint;
  held: bigint;
}

export interface Evidence {
  seen: ObservedCall[];
  /** How many requests providers got for each call, or for a job how many starts. */
  requests: Map<string, number>;
  entries: Entry[];
  accounts: Account[];
  verification: { open_holds: number; problems: unknown[] };
}

export const isLost = (code = ''): boolean => /^lost$|outcome_unknown/i.test(code);

/** Compares what clients saw, what providers saw and what the ledger says, and gives every broken promise. */
export function findProblems({ seen, requests, entries, accounts, verification }: Evidence): string[] {
  const entriesOf = Map.groupBy(entries, ({ source }) => source);
  return [
    ...seen.flatMap((call) => {
      const own = entriesOf.get(call.name) ?? [];
      return problemsOfCall(call, own, requests.get(call.name) ?? 0).map(
        (problem) => `${call.name} ${problem}\n${inspect({ ...call, entries: own })}`,
      );
    }),
    ...accounts.flatMap((account) =>
      problemsOfAccount(account, entries).map((problem) => `${account.organizationId} ${problem}`),
    ),
    ...(verification.open_holds > 0 ? [`${verification.open_holds} holds are left`] : []),
    ...verification.problems.map((problem) => `The ledger's own check says: ${String(problem)}`),
  ];
}

function problemsOfCall(call: ObservedCall, entries: Entry[], requests: number): string[] {
  const { answer, isJob } = call;
  const charges = entries.filter(({ charged }) => charged > 0n);
  const own = entries.find(({ id }) => id === answer?.id);
  return failedChecks({
    'was charged twice': charges.length > 1,
    'has a result without its record': !!answer && !own,
    'was charged another amount than it was told': !!own && own.charged !== answer?.charged,
    'was charged under another id': !!answer && charges.some((charge) => charge !== own),
    'was charged for an error': !answer && charges.some((charge) => !mayGoUnseen(charge, call)),
    'was charged though no provider saw it': charges.length > 0 && requests === 0,
    'was started twice': isJob && requests > Math.max(1, entries.length),
  });
}

/**
 * Only a lost answer may be charged. A client that repeats under its key must learn of that charge, unless its
 * repeat overtook the lost request and was refused before that one had a hold.
 */
function mayGoUnseen({ calledAt }: Entry, { hasIdempotencyKey, tries }: ObservedCall): boolean {
  const last = tries.at(-1);
  if (!last || !hasIdempotencyKey) return isLost(last?.code);
  const wasOvertaken = !isLost(last.code) && calledAt !== null && calledAt >= last.sentAt;
  return wasOvertaken && tries.some(({ code }) => isLost(code));
}

function problemsOfAccount(
  { organizationId, keyId, keyLimit, credited, used, held }: Account,
  entries: Entry[],
): string[] {
  const sumOf = (isWanted: (entry: Entry) => boolean): bigint =>
    entries.filter(isWanted).reduce((sum, { charged }) => sum + charged, 0n);
  const charged = sumOf((entry) => entry.organizationId === organizationId);
  return failedChecks({
    'is overdrawn': charged > credited,
    'has a balance that differs from its records': charged !== used,
    'passed a key’s limit':
      keyLimit !== undefined && sumOf(({ spenderId }) => spenderId === keyId) > keyLimit,
    'still has credits held': held !== 0n,
  });
}

function failedChecks(checks: Record<string, boolean>): string[] {
  return Object.keys(checks).filter((problem) => checks[problem]);
}
