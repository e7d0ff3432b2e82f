import type { Adapter } from './core/adapter.js';
import type { Provider } from './core/provider.js';
import { leadingProviders, providers } from './providers.js';

/** The providers that serve a tool, each with its adapter, in the order that they are tried by default. */
export function providersOf(toolName: string): { provider: Provider; adapter: Adapter }[] {
  const leading = leadingProviders[toolName] ?? [];
  const place = ({ id }: Provider): number => (leading.includes(id) ? leading.indexOf(id) : leading.length);
  return providers
    .toSorted((one, other) => place(one) - place(other))
    .flatMap((provider) =>
      provider.adapters
        .filter(({ tool }) => tool.name === toolName)
        .map((adapter) => ({ provider, adapter })),
    );
}
