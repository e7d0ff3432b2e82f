import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useData } from '../api/queries';
import { type Choice, Choices } from '../ui/choices';
import { Checkbox, TextArea } from '../ui/fields';
import { WatchedFields } from '../ui/watched-fields';
import { ResultingTools } from './resulting-tools';
import { type Holder, type Level, ruleLabels, type RuleName, type Rules, rulesIn } from './rules';

/** A source can have thousands of tools. Those past this many are typed. */
const MAX_TOOLS_OFFERED = 300;

export interface Locks {
  /** The rules that this person can only tighten. */
  names: readonly string[];
  by: 'an admin' | 'the operator';
}

interface RuleFieldsProps {
  level: Level;
  /** The level itself, or for a new one, its project. */
  holder: Holder;
  of?: Partial<Rules>;
  locks?: Locks;
}

/** The one editor of every level's rules. Read it with `rulesIn`. */
export function RuleFields({ level, holder, of = {}, locks }: RuleFieldsProps): ReactNode {
  const { tools } = useData('/v1/organizations/{organization_id}/access');
  const providers = useData('/v1/organizations/{organization_id}/providers');
  const [opened] = useState(of);
  const [draft, setDraft] = useState<Rules>();

  const rule = (name: RuleName, hint?: string, list?: ReactNode): ReactNode => (
    <Rule
      name={name}
      hint={hint}
      isSet={!!opened[name]}
      lockedBy={locks?.names.includes(name) ? locks.by : undefined}
    >
      {list}
    </Rule>
  );
  const ticks = (name: Exclude<RuleName, 'read_only'>, options: { id: string }[]): ReactNode => (
    <Choices
      label={ruleLabels[name]}
      name={name}
      options={options.map(({ id }): Choice => [id, id])}
      chosen={opened[name] ?? []}
    />
  );
  const toolRule = (name: 'tools' | 'denied_tools' | 'approval_tools', hint?: string): ReactNode =>
    rule(
      name,
      hint,
      <>
        {ticks(name, tools.slice(0, MAX_TOOLS_OFFERED))}
        <TextArea label="More names or patterns" name={name} rows={1} placeholder="wiki_*" />
      </>,
    );
  const domainRule = (name: 'allowed_domains' | 'denied_domains', label: string, hint?: string): ReactNode =>
    rule(
      name,
      hint,
      <TextArea
        label={label}
        name={name}
        rows={3}
        placeholder="example.com"
        hint="One on each line. A domain covers its subdomains."
        defaultValue={opened[name]?.join('\n')}
      />,
    );
  return (
    <div className="rules">
      <WatchedFields onChange={(filled) => setDraft(rulesIn(filled))}>
        {toolRule('tools', 'With none chosen, it can call nothing.')}
        {toolRule('denied_tools')}
        {toolRule('approval_tools', 'Each call waits for an admin.')}
        {rule('read_only')}
        {domainRule('allowed_domains', 'Allowed domains', 'With none given, it can read no page.')}
        {domainRule('denied_domains', 'Denied domains')}
        {rule(
          'denied_providers',
          'They get no argument, even on an own key.',
          ticks('denied_providers', providers),
        )}
      </WatchedFields>
      <ResultingTools level={level} holder={holder} rules={draft} />
    </div>
  );
}

interface RuleProps {
  name: RuleName;
  hint: string | undefined;
  isSet: boolean;
  lockedBy: Locks['by'] | undefined;
  children: ReactNode;
}

function Rule({ name, hint, isSet, lockedBy, children }: RuleProps): ReactNode {
  const field = name === 'read_only' ? name : `some ${name}`;
  return (
    <div className="rule">
      <Checkbox
        label={ruleLabels[name]}
        hint={lockedBy ? <Locked by={lockedBy} /> : hint}
        name={field}
        defaultChecked={isSet}
        disabled={!!lockedBy}
      />
      {/* A disabled box is left out of the form's data. */}
      {lockedBy && <input type="hidden" name={field} />}
      {children && <div className="entries">{children}</div>}
    </div>
  );
}

export function Locked({ by }: Pick<Locks, 'by'>): ReactNode {
  return (
    <span className="locked">
      <Lock /> Locked by {by}. You can only tighten it.
    </span>
  );
}
