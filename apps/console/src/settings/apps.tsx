import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, type ItemOf, usePages } from '../api/client';
import { useOrganization, useProjects } from '../shell/workspace';
import { Action } from '../ui/dialogs';
import { LimitFields, limitIn, Spent } from '../ui/limits';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named, When } from '../ui/values';

export function Apps(): ReactNode {
  const { path } = useOrganization();
  const { nameOf } = useProjects();
  const apps = usePages(['apps', path], (cursor) =>
    api.GET('/v1/organizations/{organization_id}/apps', { params: { path, query: { cursor } } }),
  );
  return (
    <Section title="Connected apps" lead="An app can call tools, and nothing else.">
      <Table
        label="App list"
        rows={apps}
        empty={
          <Empty title="No apps are connected">
            <Link to="/connect">Connect one</Link> by signing in from it.
          </Empty>
        }
        columns={[
          ['App', ({ name, user_email }) => <Named name={name} note={user_email} />],
          ['Project', (app) => nameOf(app.project_id)],
          ['Last signed in', (app) => <When at={app.refreshed_at} />],
          ['Spent>', (app) => <Spent by={app} />],
          ['', (app) => <AppActions of={app} />],
        ]}
      />
    </Section>
  );
}

function AppActions({ of }: { of: ItemOf<'auth.apps.list'> }): ReactNode {
  const params = { path: { ...useOrganization().path, app_id: of.id } };
  const route = '/v1/organizations/{organization_id}/apps/{app_id}';
  return (
    <>
      <Action
        label="Limit"
        title={`Limit ${of.name}`}
        confirm="Save"
        run={(filled) => api.PATCH(route, { params, body: limitIn(filled) })}
      >
        <LimitFields of={of} />
      </Action>
      <Action
        label="Disconnect"
        title={`Disconnect ${of.name}?`}
        kind="danger"
        run={() => api.DELETE(route, { params })}
      >
        <p>It loses access within 2 seconds.</p>
      </Action>
    </>
  );
}
