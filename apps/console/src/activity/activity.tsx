import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { api, usePages } from '../api/client';
import { useOrganization, useProjects } from '../shell/workspace';
import { Panel } from '../ui/dialogs';
import { Input, type Options, Select } from '../ui/fields';
import { Page } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { Table } from '../ui/table';
import { duration, Money, Nothing, Status, When } from '../ui/values';
import { billingOf, CallDetail } from './call-detail';

type Filters = Partial<Record<string, string>>;

export function Activity(): ReactNode {
  const { path } = useOrganization();
  const [search, setSearch] = useSearchParams();
  const { call, ...filters } = Object.fromEntries(search) as Filters;
  const show = (next: Filters): void => setSearch(toQuery(next));
  const csv = `/v1/organizations/${path.organization_id}/activity?${toQuery({ ...filters, format: 'csv' })}`;
  return (
    <Page
      title="Activity"
      lead="Every call, newest first."
      actions={
        <a className="button" href={csv} download>
          <Download />
          Export CSV
        </a>
      }
    >
      <FilterBar filters={filters} onChange={show} />
      <Loads key={toQuery(filters)}>
        <Calls filters={filters} />
      </Loads>
      {call && (
        <Panel title="Call" isWide onClose={() => show(filters)}>
          <CallDetail id={call} />
        </Panel>
      )}
    </Page>
  );
}

function toQuery(filters: Filters): string {
  return new URLSearchParams(
    Object.entries(filters).filter((entry): entry is [string, string] => !!entry[1]),
  ).toString();
}

function FilterBar({
  filters,
  onChange,
}: {
  filters: Filters;
  onChange: (filters: Filters) => void;
}): ReactNode {
  const set = (name: string, value: string): void => {
    if ((filters[name] ?? '') !== value) onChange({ ...filters, [name]: value });
  };
  const choice = (name: string, label: string, options: Options): ReactNode => (
    <Select
      label={label}
      value={filters[name] ?? ''}
      options={[['', 'All'], ...options]}
      onChange={({ target }) => set(name, target.value)}
    />
  );
  const typed = (name: string, label: string, type = 'search'): ReactNode => (
    <Input
      label={label}
      type={type}
      placeholder="All"
      defaultValue={filters[name]}
      onBlur={({ target }) => set(name, target.value.trim())}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && set(name, currentTarget.value.trim())}
    />
  );
  return (
    <div className="filters" role="search">
      {typed('tool', 'Tool')}
      {typed('provider', 'Provider')}
      {typed('source', 'Source')}
      {choice('status', 'Status', [
        ['completed', 'Completed'],
        ['failed', 'Failed'],
        ['cancelled', 'Cancelled'],
      ])}
      {choice('billing_mode', 'Billing', [
        ['credits', 'Credits'],
        ['byok', 'Own key'],
      ])}
      {choice(
        'project_id',
        'In project',
        useProjects().all.map(({ id, name }) => [id, name]),
      )}
      {typed('from', 'From', 'date')}
      {typed('to', 'To', 'date')}
    </div>
  );
}

function Calls({ filters }: { filters: Filters }): ReactNode {
  const { path } = useOrganization();
  const calls = usePages(['activity', path, filters], (cursor) =>
    api.GET('/v1/organizations/{organization_id}/activity', {
      params: { path, query: { ...filters, limit: 50, cursor } },
    }),
  );
  return (
    <Table
      label="Calls"
      rows={calls}
      empty={
        toQuery(filters) ? (
          <Empty title="No call matches these filters" />
        ) : (
          <Empty title="No calls yet">
            <Link to="/tools">Try a tool</Link>, and it shows up here.
          </Empty>
        )
      }
      columns={[
        ['Time', (call) => <When at={call.created_at} />],
        [
          'Call',
          ({ id, tool }) => (
            <>
              <span className="tag accent">Tool</span>{' '}
              <Link to={`?${toQuery({ ...filters, call: id })}`}>{tool}</Link>
            </>
          ),
        ],
        ['Status', (call) => <Status of={call.status} />],
        ['Provider', (call) => call.served_by ?? call.provider ?? <Nothing />],
        ['Billing', billingOf],
        ['Source', (call) => call.source ?? <span className="quiet">API</span>],
        ['Took>', (call) => duration(call.latency_ms)],
        ['Cost>', (call) => <Money amount={call.cost} />],
        ['Charged>', (call) => <Money amount={call.charged} />],
      ]}
    />
  );
}
