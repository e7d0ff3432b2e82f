import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, bodyOf } from '../api/client';
import { useData } from '../api/queries';
import { ChoiceFilter, TextFilter, useFilters } from '../ui/filters';
import { Facts, Page, Section } from '../ui/page';
import { Empty, Loads, Problem } from '../ui/states';
import { Table } from '../ui/table';
import { inWords, Named, Status } from '../ui/values';
import { EditRules } from './edit-rules';
import { tally } from './resulting-tools';
import { Locked, type Locks } from './rule-fields';
import { type Access as Answer, type Holder, holderOf, type Level, type RuleName, rulesSetIn } from './rules';
import { type RuleHolder, useHolders } from './use-holders';

const route = '/v1/organizations/{organization_id}/access';
const PAGE_SIZE = 100;

const ruleHeadings: Record<RuleName, string> = {
  tools: 'Only tools',
  denied_tools: 'Denied tools',
  approval_tools: 'Need approval',
  read_only: 'Read-only',
  allowed_domains: 'Only domains',
  denied_domains: 'Denied domains',
  denied_providers: 'Denied providers',
};

export function Access(): ReactNode {
  return (
    <Page title="Access" lead="Who may call what, and why. A call must pass the rules of every level.">
      <ChosenAccess />
    </Page>
  );
}

function ChosenAccess(): ReactNode {
  const holders = useHolders();
  const { for: id } = useFilters('for');
  const chosen = holders.find((each) => each.id === id);
  return (
    <>
      <div className="pair">
        <ChoiceFilter
          name="for"
          label="Access of"
          unset="The whole organization"
          options={holders.map((each) => [each.id, `${inWords(each.level)}: ${each.label}`])}
        />
      </div>
      <Loads key={id}>
        {id && !chosen ? (
          <Empty title="Its rules cannot be shown">It is gone, or it is someone else’s.</Empty>
        ) : (
          <Explanation of={chosen} />
        )}
      </Loads>
    </>
  );
}

function Explanation({ of }: { of: RuleHolder | undefined }): ReactNode {
  const holder = of ? holderOf(of.level, of.id) : {};
  const { levels, tools } = useData(route, { query: holder });
  return (
    <>
      <ol className="items" aria-label="Levels">
        {levels.map((level) => (
          <LevelRules key={level.level} of={level} locks={level.id === of?.id ? of.locks : undefined} />
        ))}
      </ol>
      <Verdicts holder={holder} tools={tools} />
    </>
  );
}

function LevelRules({ of, locks }: { of: Answer['levels'][number]; locks: Locks | undefined }): ReactNode {
  const set = rulesSetIn(of);
  const valueOf = (rule: RuleName): ReactNode => (
    <Named
      name={rule === 'read_only' ? 'Yes' : <code>{of[rule]?.join(', ') || 'none'}</code>}
      note={locks?.names.includes(rule) && <Locked by={locks.by} />}
    />
  );
  return (
    <li>
      <div className="row apart">
        <Named name={of.name} note={inWords(of.level) + (set.length === 0 ? ', with no rules' : '')} />
        <EditRules level={of.level as Level} id={of.id ?? ''} name={of.name ?? ''} rules={of} locks={locks} />
      </div>
      <Facts facts={set.map((rule) => [ruleHeadings[rule], valueOf(rule)])} />
    </li>
  );
}

function Verdicts({ holder, tools: anywhere }: { holder: Holder; tools: Answer['tools'] }): ReactNode {
  const { tool = '', url } = useFilters('tool', 'url');
  const [shown, setShown] = useState(PAGE_SIZE);
  const query = { ...holder, url };
  const onPage = useQuery({
    queryKey: ['access on a page', query],
    queryFn: () => bodyOf(api.GET(route, { params: { query } })),
    enabled: !!url,
    placeholderData: keepPreviousData,
  });
  const tools = (url ? onPage.data?.data.tools : undefined) ?? anywhere;
  const sought = tool.toLowerCase().replace(/[\s-]/g, '_');
  const found = tools.filter(({ id }) => id.toLowerCase().includes(sought));
  const more = { load: () => setShown(shown + PAGE_SIZE), isLoading: false, error: null };
  const filters = (
    <>
      <TextFilter name="tool" label="Find a tool" />
      <TextFilter name="url" label="Reading this page" />
    </>
  );
  return (
    <Section title="Tools" lead={`${tally(tools)}, as far as rules go.`} actions={filters}>
      {onPage.error ? (
        <Problem error={onPage.error} />
      ) : (
        <Table
          label="Verdicts"
          rows={{ items: found.slice(0, shown), more: found.length > shown ? more : undefined }}
          empty={
            <Empty title="This organization has no such tool">
              A source’s tools need the operator’s grant.
            </Empty>
          }
          columns={[
            ['Tool', ({ id }) => <code>{id}</code>],
            ['Verdict', ({ verdict }) => <Status of={verdict} />],
            ['Providers', ({ providers }) => providers.length > 0 && providers.join(', ')],
            ['Why', ({ reason }) => <Reason text={reason} />],
          ]}
        />
      )}
    </Section>
  );
}

/** It is the caller's error word for word, where a rule is named in backticks. */
function Reason({ text }: { text: string }): ReactNode {
  return text.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
