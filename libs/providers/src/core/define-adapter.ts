import type { ToolDefinition } from '@toolbooth/catalog';
import { minUsd, type NanoUsd, usd } from '@toolbooth/contracts';
import type {
  Adapter,
  AttemptContext,
  CallAdapter,
  CallMethods,
  JobAdapter,
  JobMethods,
  PriceList,
} from './adapter.js';
import { ProviderFailure } from './provider-failure.js';

export interface Priced<Prices extends PriceList> {
  prices: Prices;
  defineAdapter: <Args, Raw>(
    tool: ToolDefinition<Args, Raw>,
    methods: CallMethods<NoInfer<Args>, NoInfer<Raw>, Prices>,
  ) => Adapter;
  defineJobAdapter: <Args, Raw, Handle = never>(
    tool: ToolDefinition<Args, Raw>,
    methods: JobMethods<NoInfer<Args>, NoInfer<Raw>, Handle, Prices>,
  ) => Adapter;
}

/** A provider's unit prices from dollars, with `defineAdapter` and `defineJobAdapter` typed for them. */
export function definePrices<Name extends string>(
  dollars: Record<Name, string>,
): Priced<Record<Name, NanoUsd>> {
  const prices = Object.entries<string>(dollars).map(([name, amount]) => [name, usd(amount)]);
  return { prices: Object.fromEntries(prices) as Record<Name, NanoUsd>, defineAdapter, defineJobAdapter };
}

function defineAdapter(tool: ToolDefinition, methods: CallMethods<unknown, unknown, PriceList>): CallAdapter {
  const { noteIgnored, ...options } = optionSupport(tool, methods.options);
  return {
    kind: 'call',
    tool,
    ...methods,
    ...options,
    async run(args, context) {
      noteIgnored(args, context);
      try {
        return await methods.run(args, context);
      } catch (error) {
        if (error instanceof ProviderFailure) addCost(methods, error, args, context);
        throw error;
      }
    },
  };
}

function defineJobAdapter(
  tool: ToolDefinition,
  methods: JobMethods<unknown, unknown, unknown, PriceList>,
): JobAdapter {
  const { noteIgnored, ...options } = optionSupport(tool, methods.options);
  const withCost = (step: JobAdapter['poll']): JobAdapter['poll'] =>
    step &&
    (async (handle, args, context) => {
      const status = await step(handle, args, context);
      if (status.status === 'failed' && status.failure instanceof ProviderFailure)
        addCost(methods, status.failure, args, context);
      return status;
    });
  return {
    kind: 'job',
    tool,
    ...methods,
    ...options,
    async start(args, context) {
      noteIgnored(args, context);
      try {
        return await methods.start(args, context);
      } catch (error) {
        if (!(error instanceof ProviderFailure)) throw error;
        const providerCostNanoUsd = addCost(methods, error, args, context);
        // Closing the connection does not stop the provider's work, or its bill.
        if (context.signal?.aborted) return { status: 'cancelled', costNanoUsd: 0n, providerCostNanoUsd };
        throw error;
      }
    },
    poll: withCost(methods.poll?.bind(methods)),
    cancel: withCost(methods.cancel?.bind(methods)),
  };
}

/** A request that the provider may bill, with no figure from it, is taken to cost its quote. */
function addCost(
  methods: Pick<Adapter, 'quote'>,
  { details }: ProviderFailure,
  args: unknown,
  { prices, capNanoUsd }: AttemptContext,
): NanoUsd {
  if (details.mayBeBilled)
    details.costNanoUsd ||= minUsd(methods.quote(args, prices).priceNanoUsd, capNanoUsd);
  return details.costNanoUsd ?? 0n;
}

interface OptionSupport extends Pick<Adapter, 'ignoredArguments' | 'honorsOptions'> {
  noteIgnored: (args: unknown, context: AttemptContext) => void;
}

function optionSupport({ providerOptions = [] }: ToolDefinition, taken: string[] = []): OptionSupport {
  const ignoredArguments = providerOptions.filter((name) => !taken.includes(name));
  const ignoredIn = (args: unknown): string[] =>
    ignoredArguments.filter((name) => ((args as Record<string, unknown>)[name] ?? false) !== false);
  return {
    ignoredArguments,
    honorsOptions: (args) => ignoredIn(args).length === 0,
    noteIgnored(args, { note }) {
      for (const name of ignoredIn(args)) note(`This provider does not take ${name}, so it had no effect.`);
    },
  };
}
