import { builtInTools, type ToolDefinition } from '@toolbooth/catalog';
import { canonicalToolName, type OperatorConfig } from '@toolbooth/contracts';
import { providerIds, providers, providersOf } from '@toolbooth/providers';
import type { z } from 'zod';
import { capOf } from './built-in-tools.js';

/** A misspelt name would silently leave a default price in force, so it stops the start. */
export function checkOperatorConfig(config: OperatorConfig, context: z.RefinementCtx): void {
  const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
  const requireKnown = (section: string, names: string[], known: string[]): void => {
    for (const name of names.filter((each) => !known.includes(each)))
      refuse(`${section} names "${name}". Use one of: ${known.join(', ')}.`);
  };
  const toolsIn = (section: object): string[] => Object.keys(section).map(canonicalToolName);
  const namesOf = (tools: ToolDefinition[]): string[] => tools.map(({ name }) => name);
  const cappedTools = builtInTools.filter(({ cap }) => typeof cap === 'object');

  requireKnown('prices', Object.keys(config.prices), providerIds);
  for (const { id, prices } of providers) {
    requireKnown(`prices.${id}`, Object.keys(config.prices[id] ?? {}), Object.keys(prices));
  }
  requireKnown('caps', toolsIn(config.caps), namesOf(cappedTools));
  for (const tool of cappedTools) {
    const cap = capOf(tool, config);
    if (typeof cap === 'object' && cap.min > cap.base + (cap.perUnit ?? 0n))
      refuse(`caps.${tool.name}: "lowest" is above the cap. Lower it too.`);
  }
  requireKnown('provider_order', toolsIn(config.provider_order), namesOf(builtInTools));
  for (const [name, order] of Object.entries(config.provider_order)) {
    const serving = providersOf(canonicalToolName(name)).map(({ provider }) => provider.id);
    if (serving.length > 0) requireKnown(`provider_order.${name}`, order, serving);
  }
}
