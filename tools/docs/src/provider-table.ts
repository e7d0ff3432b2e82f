import { type Provider, providers } from '@toolbooth/providers';
import { code, codeList, dollars, paragraphs, table } from './markdown.js';

/** The setting without which a provider serves nothing on credits. */
function turnedOnBy(provider: Provider): string {
  const prefix = `TOOLBOOTH_${provider.id.toUpperCase().replaceAll('-', '_')}`;
  if (provider.authorize)
    return code(`${prefix}_API_KEY`) + (provider.creditsOnly ? ' (takes no own key)' : '');
  return provider.baseUrl === undefined ? code(`${prefix}_BASE_URL`) : 'Nothing: it is on by default';
}

function providerRow(provider: Provider): string[] {
  const tools = provider.adapters.map(({ tool }) => tool.name);
  return [code(provider.id), provider.description, codeList(tools), turnedOnBy(provider)];
}

function priceRow({ id, prices }: Provider): string[] {
  const units = Object.entries(prices).map(([unit, price]) => `${code(unit)} ${dollars(price)}`);
  return [code(id), units.join(', ')];
}

function settingRows({ settings = {} }: Provider): string[][] {
  return Object.entries(settings).map(([name, setting]) => [
    code(name),
    code(setting.default),
    setting.description,
  ]);
}

export function providerTable(): string {
  return paragraphs(
    '## The providers',
    table(['Id', 'What it is', 'Tools', 'Turned on by'], providers.map(providerRow)),
    '## Further settings',
    table(['Setting', 'Default', 'Meaning'], providers.flatMap(settingRows)),
    '## Unit prices',
    table(['Provider', 'Units and their default prices'], providers.map(priceRow)),
  );
}
