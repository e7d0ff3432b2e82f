import type { Failure } from '@toolbooth/contracts';
import type { FailureKind } from '@toolbooth/providers';
import type { Trail, Trouble } from './trail.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const USUAL_RETRY_MS = 30_000;

/** The one error for a call that no route served. */
export function explainFailure({ troubles, refusal, hold }: Trail, now: number, outOfTime: boolean): Failure {
  const allWere = (...kinds: FailureKind[]): boolean => troubles.every(({ kind }) => kinds.includes(kind));
  const account = troubles.map(describe).join(' ');
  const last = troubles.at(-1);

  if (last?.kind === 'target_missing') return { code: 'target_unavailable', message: last.message };
  if (refusal)
    return { ...refusal, message: `${refusal.message} ${account && `Tried first: ${account}`}`.trim() };
  if (outOfTime || (last && allWere('timeout'))) {
    return {
      code: 'upstream_timeout',
      message: `No provider answered in time. Try again. ${account}`.trim(),
    };
  }
  if (hold?.lossBudgetSpent && troubles.every(({ byok }) => byok)) {
    return {
      code: 'tool_spend_limit_reached',
      message:
        "Too many of today's calls failed at the operator's expense. Use your own provider key, or wait until 00:00 UTC.",
      retryAfterMs: DAY_MS - (now % DAY_MS),
    };
  }
  if (allWere('over_cap')) {
    return {
      code: 'tool_price_limit',
      message:
        "No provider can serve this call within the tool's price cap. Ask for less, or use your own provider key.",
    };
  }
  if (allWere('quota_spent', 'rate_limited')) {
    return {
      code: 'provider_quota_exhausted',
      message: `Every provider is at its limit. Try again later, or add another provider key. ${account}`,
      retryAfterMs: Math.min(...troubles.map(({ retryAfterMs }) => retryAfterMs ?? USUAL_RETRY_MS)),
    };
  }
  return { code: 'route_failed', message: `No provider could serve this call. ${account}` };
}

function describe({ provider, byok, kind, message }: Trouble): string {
  return `${provider}${byok ? ' on your key' : ''} (${kind.replace('_', ' ')}): ${message}`;
}
