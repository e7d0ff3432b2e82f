import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, type ItemOf } from '../api/client';
import { useData } from '../api/queries';
import { Action } from '../ui/actions';
import { When } from '../ui/dates';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { count, Named, Status } from '../ui/values';

type Connection = ItemOf<'router.connections.list'>;

export function Connections(): ReactNode {
  return (
    <Page
      title="Connections"
      lead="Some tools act on your own account at another service. Your apps, the command and the playground use it. API keys never do."
    >
      <ConnectionList />
    </Page>
  );
}

function ConnectionList(): ReactNode {
  return (
    <Table
      label="Your connections"
      rows={useData('/v1/me/connections').map((each) => ({ id: each.source_id, ...each }))}
      empty={<Empty title="Nothing to connect">No tool source here asks for your own account.</Empty>}
      columns={[
        [
          'Source',
          (each) => (
            <Named
              name={each.source_id}
              note={each.reads_tool_list && 'Its tool list is read on your account'}
            />
          ),
        ],
        ['Status', ({ connected_at }) => <Status of={connected_at ? 'connected' : 'not_connected'} />],
        ['Since', ({ connected_at }) => <When at={connected_at} />],
        ['Tools>', ({ tools }) => count(tools)],
        ['', (each) => <ConnectionActions of={each} />],
      ]}
    />
  );
}

function ConnectionActions({ of }: { of: Connection }): ReactNode {
  const { source_id } = of;
  return (
    <>
      <Link className="button" to={`/connections/${source_id}`}>
        {of.connected_at ? 'Reconnect' : 'Connect'}
      </Link>
      {of.connected_at && (
        <Action
          label="Disconnect"
          title={`Disconnect ${source_id}?`}
          kind="danger"
          run={() => api.DELETE('/v1/me/connections/{source_id}', { params: { path: { source_id } } })}
        >
          <p>Toolbooth deletes its access to your account, and your calls to these tools are refused.</p>
          {of.reads_tool_list && (
            <p>Its tool list is then read on another operator’s account, or no longer refreshed.</p>
          )}
        </Action>
      )}
    </>
  );
}
