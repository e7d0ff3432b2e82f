import type { ReactNode } from 'react';
import { api, bodyOf, hooks, type ItemOf, usePages } from '../api/client';
import { useOrganization, useProjects } from '../shell/workspace';
import { ShownOnce } from '../ui/code';
import { Action } from '../ui/dialogs';
import { Checkbox, type Filled, Input } from '../ui/fields';
import { LimitFields, limitIn, Spent } from '../ui/limits';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named, Status, When } from '../ui/values';

type Key = ItemOf<'auth.keys.list'>;

export function ApiKeys(): ReactNode {
  const { path } = useOrganization();
  const { current } = useProjects();
  const create = async (filled: Filled): Promise<ReactNode> => {
    const body = { ...keyIn(filled), name: filled.text('name'), project_id: current?.id };
    const { data } = await bodyOf(
      api.POST('/v1/organizations/{organization_id}/keys', { params: { path }, body }),
    );
    return <ShownOnce what="key" secret={data.key} />;
  };
  const action = (
    <Action label="Create key" title={`Create a key in ${current?.name ?? ''}`} kind="primary" run={create}>
      <KeyFields />
    </Action>
  );
  return (
    <Page title="API keys" lead="For scripts and agents that run with nobody to sign in." actions={action}>
      <KeyList />
    </Page>
  );
}

function KeyList(): ReactNode {
  const { path } = useOrganization();
  const { nameOf } = useProjects();
  const keys = usePages(['keys', path], (cursor) =>
    api.GET('/v1/organizations/{organization_id}/keys', { params: { path, query: { cursor } } }),
  );
  return (
    <Table
      label="Key list"
      rows={keys}
      empty={<Empty title="No keys yet">Create one to call tools from your own code.</Empty>}
      columns={[
        ['Key', ({ name, hint }) => <Named name={name} note={hint} />],
        ['Project', (key) => nameOf(key.project_id)],
        ['Status', (key) => <Status of={key.status} />],
        [
          'Tools',
          ({ tools }) => (tools ? <span title={tools.join(', ')}>{tools.length} allowed</span> : 'All'),
        ],
        ['Expires', (key) => <When at={key.expires_at} dayOnly />],
        ['Spent>', (key) => <Spent by={key} />],
        ['', (key) => key.status !== 'revoked' && <KeyActions of={key} />],
      ]}
    />
  );
}

function KeyActions({ of }: { of: Key }): ReactNode {
  const params = { path: { ...useOrganization().path, key_id: of.id } };
  const route = '/v1/organizations/{organization_id}/keys/{key_id}';
  return (
    <>
      <Action
        label="Edit"
        title={`Edit ${of.name}`}
        confirm="Save"
        run={(filled) =>
          api.PATCH(route, { params, body: { ...keyIn(filled, of), disabled: filled.isChecked('disabled') } })
        }
      >
        <KeyFields of={of} />
        <Checkbox label="Disabled" name="disabled" defaultChecked={of.disabled} />
      </Action>
      <Action
        label="Revoke"
        title={`Revoke ${of.name}?`}
        kind="danger"
        run={() => api.DELETE(route, { params })}
      >
        <p>It stops working within 2 seconds, for good.</p>
      </Action>
    </>
  );
}

function KeyFields({ of }: { of?: Key }): ReactNode {
  const catalog = hooks.useQuery('get', '/v1/tools').data?.data ?? [];
  const names = new Set([...(of?.tools ?? []), ...catalog.map(({ name }) => name)]);
  return (
    <>
      <Input label="Name" name="name" required defaultValue={of?.name} />
      <LimitFields of={of} />
      <div className="pair">
        <Input
          label="Expires (UTC)"
          name="expires_at"
          type="date"
          defaultValue={of?.expires_at?.slice(0, 10)}
        />
        <Input
          label="Requests a minute"
          name="rate"
          type="number"
          min={1}
          placeholder="The plan’s"
          defaultValue={of?.requests_per_minute ?? ''}
        />
      </div>
      <details open={!!of?.tools}>
        <summary>Allow only some tools</summary>
        <div className="choices">
          {[...names].map((name) => (
            <Checkbox
              key={name}
              label={name}
              name="tools"
              value={name}
              defaultChecked={of?.tools?.includes(name)}
            />
          ))}
        </div>
      </details>
    </>
  );
}

type KeyBody = ReturnType<typeof limitIn> &
  Partial<Pick<Key, 'name' | 'tools' | 'expires_at' | 'requests_per_minute'>>;

/** What was not touched is left out: the form shows an expiry without its time, and cannot tell who set a rate. */
function keyIn(filled: Filled, was?: Key): KeyBody {
  const [expiry, rate, tools] = [filled.optional('expires_at'), filled.number('rate'), filled.all('tools')];
  return {
    name: filled.text('name'),
    ...limitIn(filled),
    ...(expiry !== (was?.expires_at?.slice(0, 10) ?? null) && { expires_at: expiry }),
    ...(rate !== (was?.requests_per_minute ?? null) && { requests_per_minute: rate }),
    tools: tools.length > 0 || was?.tools?.length === 0 ? tools : null,
  };
}
