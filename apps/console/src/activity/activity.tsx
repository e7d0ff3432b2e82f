import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { usePages } from '../api/queries';
import { timeZone, When } from '../ui/dates';
import { Panel } from '../ui/dialogs';
import { ExportCsv, type Query, toSearch } from '../ui/filters';
import { Page } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { Table } from '../ui/table';
import { count, duration, inWords, Money, Named, Nothing, Status } from '../ui/values';
import { ActivityFilters, useActivityQuery } from './activity-filters';
import { billingOf, CallDetail } from './call-detail';

const route = '/v1/organizations/{organization_id}/activity';

export function Activity(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const { call, ...filters } = Object.fromEntries(search) as Query;
  const query = useActivityQuery();
  return (
    <Page
      title="Activity"
      lead={`Every call, newest first. Dates and times are in ${timeZone}.`}
      actions={<ExportCsv route={route} query={query} />}
    >
      <Loads>
        <ActivityFilters />
      </Loads>
      <Loads key={toSearch(query)}>
        <Calls query={query} linkTo={(id) => `?${toSearch({ ...filters, call: id })}`} />
      </Loads>
      {call && (
        <Panel title="Call" isWide onClose={() => setSearch(toSearch(filters))}>
          <CallDetail id={call} />
        </Panel>
      )}
    </Page>
  );
}

function Calls({ query, linkTo }: { query: Query; linkTo: (id: string) => string }): ReactNode {
  const calls = usePages(route, { query: { ...query, limit: 50 } });
  return (
    <Table
      label="Calls"
      rows={calls}
      empty={
        toSearch(query) ? (
          <Empty title="No call matches these filters" />
        ) : (
          <Empty title="No calls yet">
            <Link to="/tools">Try a tool</Link>, and it shows up here.
          </Empty>
        )
      }
      columns={[
        [
          'Call',
          ({ id, tool, user, tags }) => (
            <Named
              name={<Link to={linkTo(id)}>{tool === '*' ? 'Several tools' : tool}</Link>}
              note={[user && `for ${user}`, ...tags.map((tag) => `#${tag}`)].filter(Boolean).join(' ')}
            />
          ),
        ],
        ['Time', (call) => <When at={call.created_at} />],
        [
          'Status',
          (call) => (
            <Named
              name={
                <>
                  <Status of={call.status} /> {call.count > 1 && `× ${count(call.count)}`}
                </>
              }
              note={call.status === 'refused' && call.error && inWords(call.error.code)}
            />
          ),
        ],
        ['Provider', (call) => call.served_by ?? call.provider ?? <Nothing />],
        ['Billing', billingOf],
        ['Source', (call) => call.source ?? 'API'],
        ['Took>', (call) => duration(call.latency_ms)],
        ['Cost>', (call) => <Money amount={call.cost} />],
        ['Charged>', (call) => <Money amount={call.charged} />],
      ]}
    />
  );
}
