import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { RulesLink } from '../access/rules-link';
import { api, type ItemOf } from '../api/client';
import { usePages } from '../api/queries';
import { useProjects } from '../shell/projects';
import { Action, Edit } from '../ui/actions';
import { When } from '../ui/dates';
import { LimitFields, limitIn, SetByAdmin, Spent } from '../ui/limits';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named } from '../ui/values';

export function Apps(): ReactNode {
  const { nameOf } = useProjects();
  const apps = usePages('/v1/organizations/{organization_id}/apps');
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
          ['Rules', (app) => <RulesLink of={app} />],
          ['Last signed in', (app) => <When at={app.refreshed_at} />],
          ['Spent>', (app) => <Spent by={app} />],
          ['', (app) => <AppActions of={app} />],
        ]}
      />
    </Section>
  );
}

function AppActions({ of }: { of: ItemOf<'auth.apps.list'> }): ReactNode {
  const params = { path: { app_id: of.id } };
  const route = '/v1/organizations/{organization_id}/apps/{app_id}';
  return (
    <>
      <Edit
        label="Limit"
        title={`Limit ${of.name}`}
        read={limitIn}
        save={(body) => api.PATCH(route, { params, body })}
      >
        <SetByAdmin fields={of.set_by_admin} />
        <LimitFields of={of} />
      </Edit>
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
