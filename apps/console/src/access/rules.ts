import type { DataOf } from '@toolbooth/client';
import type { Filled } from '../ui/filled';

export type Access = DataOf<'auth.access.explain'>;
export type Level = 'organization' | 'project' | 'key' | 'app' | 'trust';
export type RuleName = keyof typeof ruleLabels;
export type Rules = Pick<Access['levels'][number], RuleName>;

/** Whose access is asked about. With none, the organization's. */
export type Holder = Partial<Record<`${Exclude<Level, 'organization'>}_id`, string>>;

export const ruleLabels = {
  tools: 'Allow only some tools',
  denied_tools: 'Deny some tools',
  approval_tools: 'Ask for approval of some tools',
  read_only: 'Allow only tools that change nothing',
  allowed_domains: 'Allow only some domains',
  denied_domains: 'Deny some domains',
  denied_providers: 'Deny some providers',
};

export const ruleNames = Object.keys(ruleLabels) as RuleName[];

export function holderOf(level: Level, id: string): Holder {
  return level === 'organization' ? {} : { [`${level}_id`]: id };
}

export function rulesSetIn(rules: Rules): RuleName[] {
  return ruleNames.filter((name) => rules[name]);
}

/** A list is what was ticked and what was typed, with commas, spaces or lines between entries. */
export function rulesIn(filled: Filled): Rules {
  const list = (name: RuleName): string[] | null => {
    const entries = filled.some(name)?.flatMap((text) => text.match(/[^\s,;"'[\]]+|\[[\da-f:]+\]/gi) ?? []);
    return entries ? [...new Set(entries)] : null;
  };
  return {
    tools: list('tools'),
    denied_tools: list('denied_tools'),
    approval_tools: list('approval_tools'),
    read_only: filled.isChecked('read_only'),
    allowed_domains: list('allowed_domains'),
    denied_domains: list('denied_domains'),
    denied_providers: list('denied_providers'),
  };
}
