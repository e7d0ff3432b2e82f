import { providerIds, providers } from '@toolbooth/providers';
import { commaList, egressSettings, httpAddress, sharedSettings } from '@toolbooth/service';
import { z } from 'zod';
import { checkOperatorConfig } from './check-operator-config.js';

export function variableOf(providerId: string, what: 'API_KEY' | 'BASE_URL'): string {
  return `TOOLBOOTH_${providerId.toUpperCase().replaceAll('-', '_')}_${what}`;
}

function variablesOfEachProvider(): object {
  const variables: Record<string, z.ZodType> = {};
  for (const provider of providers) {
    const { id, settings = {} } = provider;
    if (provider.authorize) {
      const key = z
        .string()
        .regex(/^[\x21-\x7e]+$/, 'must be the key alone, with no spaces or special characters');
      variables[variableOf(id, 'API_KEY')] = key.optional().describe(`The operator's key for ${id}.`);
    }
    variables[variableOf(id, 'BASE_URL')] = httpAddress.optional().describe(`Replaces every host of ${id}.`);
    for (const [name, setting] of Object.entries(settings)) {
      variables[name] = z.string().default(setting.default).describe(setting.description);
    }
  }
  return variables;
}

const providerId = z.enum(providerIds, `may name only ${providerIds.join(', ')}`);

/** All that it takes to call providers. Each provider's own variables are read by name, with `variableOf`. */
export const providerSettings = z.object({
  ...egressSettings,
  TOOLBOOTH_CONFIG: sharedSettings.TOOLBOOTH_CONFIG.superRefine(checkOperatorConfig),
  TOOLBOOTH_DISABLED_PROVIDERS: commaList
    .pipe(z.array(z.string().toLowerCase().pipe(providerId)))
    .default([])
    .describe('The ids of providers that are never used, comma-separated.'),
  ...variablesOfEachProvider(),
});
export type ProviderSettings = z.output<typeof providerSettings>;
