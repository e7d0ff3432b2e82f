import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { api, bodyOf } from '../api/client';
import { count, Status } from '../ui/values';
import { type Access, type Holder, type Level, ruleLabels, type RuleName, type Rules } from './rules';

const TYPING_PAUSE_MS = 300;
const MAX_NAMES_SHOWN = 60;

const verdicts = ['allowed', 'needs_approval', 'refused'] as const;

interface ResultingToolsProps {
  level: Level;
  holder: Holder;
  /** Undefined until something is changed. */
  rules: Rules | undefined;
}

/** What unsaved rules come to, together with the levels above them. */
export function ResultingTools({ level, holder, rules }: ResultingToolsProps): ReactNode {
  const [settled, setSettled] = useState(rules);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(rules), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [rules]);
  const body = { ...holder, level, ...settled };
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['access preview', body],
    queryFn: () => bodyOf(api.POST('/v1/organizations/{organization_id}/access/preview', { body })),
    placeholderData: keepPreviousData,
  });
  const tools = error ? undefined : data?.data.tools;
  return (
    <section
      className="resulting"
      aria-label="Resulting tools"
      aria-busy={isPlaceholderData || settled !== rules}
    >
      <h3 aria-live="polite">
        {error ? withLabel(error.message) : tools ? tally(tools) : 'Working out the tools…'}
      </h3>
      {verdicts.map((verdict) => {
        const names = tools?.filter((tool) => tool.verdict === verdict).map(({ id }) => id) ?? [];
        return (
          names.length > 0 && (
            <p key={verdict}>
              <Status of={verdict} /> <code>{abridged(names)}</code>
            </p>
          )
        );
      })}
    </section>
  );
}

export function tally(tools: Access['tools']): string {
  const callable = tools.filter(({ verdict }) => verdict !== 'refused');
  return `${count(callable.length)} of ${count(tools.length)} tools can be called`;
}

function abridged(names: string[]): string {
  const left = names.length - MAX_NAMES_SHOWN;
  return names.slice(0, MAX_NAMES_SHOWN).join(', ') + (left > 0 ? ` and ${count(left)} more` : '');
}

function withLabel(message: string): string {
  return message.replace(/(?:^|`)(\w+)[\d.[\]`]*/g, (field, name: string) =>
    Object.hasOwn(ruleLabels, name) ? `“${ruleLabels[name as RuleName]}”` : field,
  );
}
