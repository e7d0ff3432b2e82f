import { hasCode, type Policy, refusalOfUrl, ToolboothError } from '@toolbooth/contracts';
import type { Egress } from '@toolbooth/egress';
import { type AttemptContext, type Exchange, ProviderFailure, ProviderHttp } from '@toolbooth/providers';
import type { Logger } from '@toolbooth/service';
import type { ConfiguredProvider } from '../registry/configured-provider.js';

export type AttemptOptions = Pick<
  AttemptContext,
  'capNanoUsd' | 'generationId' | 'deadline' | 'signal' | 'note' | 'tenant' | 'caller' | 'onProgress'
>;

/** All that an adapter is given for one attempt on a route. */
export function attemptContext(
  egress: Egress,
  route: ConfiguredProvider & { key: string | undefined },
  options: AttemptOptions,
  policy?: Policy,
  exchange: Exchange = (request) => egress.exchange(request),
): AttemptContext {
  const { provider, key, baseUrlOverride, prices, settings } = route;
  const { capNanoUsd, generationId, deadline, signal, note, tenant, caller, onProgress } = options;
  const http = new ProviderHttp({ exchange, api: provider, key, baseUrlOverride, deadline, signal });
  const domainFilter = policy?.domainFilter;
  return {
    http,
    key,
    tenant,
    caller,
    egress: domainFilter && provider.fetchesItself ? withinRules(egress, policy) : egress,
    domainFilter,
    prices,
    settings,
    capNanoUsd,
    generationId,
    deadline,
    signal,
    note,
    onProgress,
  };
}

/** Every page, redirect, sitemap and robots.txt that we fetch ourselves passes the domain rules first. */
function withinRules(egress: Egress, policy: Policy): Egress {
  return egress.narrowedBy((origin) => {
    const refusal = refusalOfUrl(policy, origin);
    return refusal && ToolboothError.from(refusal.failure);
  });
}

function domainRefusalIn(error: unknown): ToolboothError | undefined {
  if (hasCode(error, 'domain_not_allowed')) return error;
  return error instanceof Error ? domainRefusalIn(error.cause) : undefined;
}

/** For the log and the operator, never the caller. */
export function causeOf({ cause }: ProviderFailure): string | undefined {
  return cause instanceof Error ? cause.message : undefined;
}

/** An answer that trips up an adapter is a failed attempt like any other. */
export function asProviderFailure(error: unknown, provider: string, log?: Logger): ProviderFailure {
  const refusal = domainRefusalIn(error);
  if (refusal) return new ProviderFailure('target_forbidden', refusal.message);
  if (error instanceof ProviderFailure) return error;
  // The message could quote the answer or an argument, so only the place is logged.
  const at =
    error instanceof Error ? error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) : undefined;
  log?.error({ provider, at }, 'An adapter failed');
  return new ProviderFailure('unreadable_answer', 'Its answer could not be read.');
}
