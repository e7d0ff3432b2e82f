import { type NanoUsd, newGenerationId } from '@toolbooth/contracts';
import type { Egress } from '@toolbooth/egress';
import { type Adapter, type FailureKind, ProviderFailure } from '@toolbooth/providers';
import { asJobAdapter } from '../jobs/job-adapter.js';
import type { ConfiguredProvider } from '../registry/configured-provider.js';
import { asProviderFailure, attemptContext, causeOf } from '../routing/attempt-context.js';

const CHECK_TIMEOUT_MS = 9000;

interface PlannedCheck {
  adapter: Adapter;
  args: unknown;
  priceNanoUsd: NanoUsd;
}

interface ProviderCheck {
  ok: boolean;
  /** Set if the call was made and failed. */
  kind?: FailureKind;
  message: string;
  /** For the operator alone, since it can name their hosts. */
  cause?: string;
  tool: string;
  costNanoUsd: NanoUsd;
}

const advice: Partial<Record<FailureKind, string>> = {
  key_rejected: 'The provider rejected the key. Check that it is whole and still active.',
  quota_spent: "The key's quota or balance is spent.",
  rate_limited: 'The key is over its rate limit. Try again shortly.',
  provider_error: 'The provider could not be reached, or is failing. Check its address and any proxy.',
  timeout: 'The provider did not answer in time.',
  unreadable_answer:
    'The answer was not of the expected shape. Check the address; the API may also have changed.',
};

/** The provider's cheapest call that changes nothing. A job is chosen only where it serves nothing else. */
export function planCheck({ provider, prices }: ConfiguredProvider): PlannedCheck | undefined {
  const isJob = ({ adapter }: PlannedCheck): number => Number(adapter.kind === 'job');
  return provider.adapters
    .filter(({ tool }) => !tool.hasSideEffects)
    .filter(({ tool }) => !tool.imported?.inputSchema.required?.length)
    .map((adapter) => ({ adapter, args: adapter.tool.input.parse(adapter.example ?? adapter.tool.example) }))
    .filter(({ adapter, args }) => adapter.supports?.(args) !== false)
    .map(({ adapter, args }) => ({ adapter, args, priceNanoUsd: adapter.quote(args, prices).priceNanoUsd }))
    .sort((one, other) => isJob(one) - isJob(other) || Number(one.priceNanoUsd - other.priceNanoUsd))[0];
}

/** Makes that call for real, outside the ledger, and says what is wrong. */
export async function checkProvider(
  egress: Egress,
  configured: ConfiguredProvider,
  key: string | undefined,
): Promise<ProviderCheck> {
  const planned = planCheck(configured);
  if (!planned)
    return { ok: false, message: 'It has no call that is safe to try.', tool: '', costNanoUsd: 0n };
  const { adapter, args, priceNanoUsd } = planned;
  const tool = adapter.tool.name;
  const context = attemptContext(
    egress,
    { ...configured, key },
    {
      capNanoUsd: priceNanoUsd,
      generationId: newGenerationId(),
      deadline: Date.now() + CHECK_TIMEOUT_MS,
      note: () => undefined,
    },
  );
  try {
    const status = await asJobAdapter(adapter).start(args, {
      ...context,
      storeFile: () => Promise.resolve('about:blank'),
    });
    if (status.status === 'failed' && status.failure instanceof ProviderFailure) throw status.failure;
    // That the provider takes a job is proof enough.
    const costNanoUsd = status.status === 'running' ? priceNanoUsd : status.costNanoUsd;
    return { ok: true, message: `It answered a ${tool} call.`, tool, costNanoUsd };
  } catch (error) {
    const failure = asProviderFailure(error, configured.provider.id);
    const { kind, message, details } = failure;
    return {
      ok: false,
      kind,
      message: `${advice[kind] ?? 'The call failed.'} ${message}`,
      cause: causeOf(failure),
      tool,
      costNanoUsd: details.costNanoUsd ?? 0n,
    };
  }
}
