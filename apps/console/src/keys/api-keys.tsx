import type { ReactNode } from 'react';
import { RuleFields } from '../access/rule-fields';
import { rulesIn } from '../access/rules';
import { RulesLink } from '../access/rules-link';
import { api, bodyOf, type ItemOf, type RequestBody } from '../api/client';
import { usePages } from '../api/queries';
import { useProjects } from '../shell/projects';
import { useSession } from '../shell/session';
import { Action, Edit } from '../ui/actions';
import { ShownOnce } from '../ui/code';
import { When } from '../ui/dates';
import { Checkbox, Input } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { ExpiryField, expiryIn, LimitFields, limitIn, RateField, SetByAdmin, Spent } from '../ui/limits';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { count, Named, Status } from '../ui/values';

type Key = ItemOf<'auth.keys.list'>;

export function ApiKeys(): ReactNode {
  const { current } = useProjects();
  const create = async (filled: Filled): Promise<ReactNode> => {
    const body = { ...keyIn(filled), ...rulesIn(filled), project_id: current?.id };
    const { data } = await bodyOf(api.POST('/v1/organizations/{organization_id}/keys', { body }));
    return <ShownOnce what="key" secret={data.key} />;
  };
  const action = current && (
    <Action label="Create key" title={`Create a key in ${current.name}`} kind="primary" run={create}>
      <KeyFields />
      <RuleFields level="key" holder={{ project_id: current.id }} />
    </Action>
  );
  return (
    <Page title="API keys" lead="For scripts and agents that run with nobody to sign in." actions={action}>
      <KeyList />
    </Page>
  );
}

function KeyList(): ReactNode {
  const { all, nameOf } = useProjects();
  const statusOf = ({ status, project_id }: Key): string =>
    status === 'active' && all.some(({ id, archived }) => archived && id === project_id)
      ? 'project_archived'
      : status;
  const keys = usePages('/v1/organizations/{organization_id}/keys');
  return (
    <Table
      label="Key list"
      rows={keys}
      empty={<Empty title="No keys yet">Create one to call tools from your own code.</Empty>}
      columns={[
        ['Key', ({ name, hint }) => <Named name={name} note={hint} />],
        [
          'Project',
          (key) => (
            <Named
              name={nameOf(key.project_id)}
              note={`by ${key.created_with_token ?? key.created_by ?? 'the operator'}`}
            />
          ),
        ],
        [
          'Status',
          (key) => (
            <Named name={<Status of={statusOf(key)} />} note={key.live_children > 0 && liveChildrenOf(key)} />
          ),
        ],
        ['Rules', (key) => key.status !== 'revoked' && <RulesLink of={key} />],
        ['Last used', (key) => <When at={key.last_used_at} dayOnly />],
        ['Expires', (key) => <When at={key.expires_at} dayOnly />],
        ['Spent>', (key) => <Spent by={key} />],
        ['', (key) => key.status !== 'revoked' && <KeyActions of={key} />],
      ]}
    />
  );
}

function liveChildrenOf({ live_children }: Key): string {
  return `${count(live_children)} live ${live_children === 1 ? 'child' : 'children'}`;
}

function KeyActions({ of }: { of: Key }): ReactNode {
  const params = { path: { key_id: of.id } };
  const route = '/v1/organizations/{organization_id}/keys/{key_id}';
  const staysDisabled = !useSession().can('admin') && of.set_by_admin.includes('disabled');
  return (
    <>
      <Edit
        title={`Edit ${of.name}`}
        read={(filled) => ({ ...keyIn(filled), disabled: filled.isChecked('disabled') })}
        save={(body) => api.PATCH(route, { params, body })}
      >
        <SetByAdmin fields={of.set_by_admin} />
        <KeyFields of={of} />
        <Checkbox
          label="Disabled"
          name="disabled"
          defaultChecked={of.disabled}
          disabled={staysDisabled}
          hint={staysDisabled ? 'Only an admin can enable it.' : 'That cancels its running jobs.'}
        />
      </Edit>
      <Action
        label="Revoke"
        title={`Revoke ${of.name}?`}
        kind="danger"
        run={() => api.DELETE(route, { params })}
      >
        <p>
          It stops working within 2 seconds, for good
          {of.live_children > 0 && `, with its ${liveChildrenOf(of)}`}. Its running jobs are cancelled.
        </p>
      </Action>
    </>
  );
}

function KeyFields({ of }: { of?: Key }): ReactNode {
  return (
    <>
      <Input label="Name" name="name" required defaultValue={of?.name} />
      <LimitFields of={of} />
      <div className="pair">
        <ExpiryField at={of?.expires_at} />
        <RateField rate={of?.requests_per_minute} />
      </div>
    </>
  );
}

function keyIn(filled: Filled): RequestBody<'auth.keys.create'> {
  return {
    name: filled.text('name'),
    ...limitIn(filled),
    expires_at: expiryIn(filled),
    requests_per_minute: filled.number('requests_per_minute'),
  };
}
