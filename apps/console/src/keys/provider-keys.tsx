import type { ReactNode } from 'react';
import { api, bodyOf, hooks, type ItemOf } from '../api/client';
import { useOrganization } from '../shell/workspace';
import { Action } from '../ui/dialogs';
import { Checkbox, type Filled, Input, Select } from '../ui/fields';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { dollars, Named, When } from '../ui/values';

type Key = ItemOf<'router.provider-keys.list'>;

export function ProviderKeys(): ReactNode {
  const { path, isAdmin } = useOrganization();
  const params = { path };
  const keys = hooks.useSuspenseQuery('get', '/v1/organizations/{organization_id}/provider-keys', { params })
    .data.data;
  const providers = hooks.useSuspenseQuery('get', '/v1/organizations/{organization_id}/providers', { params })
    .data.data;
  const account = hooks.useSuspenseQuery('get', '/v1/organizations/{organization_id}/account', { params })
    .data.data;
  const add = (filled: Filled): Promise<unknown> =>
    api.POST('/v1/organizations/{organization_id}/provider-keys', {
      params,
      body: { provider: filled.text('provider'), key: filled.text('key'), ...choicesIn(filled) },
    });
  return (
    <Page
      title="Provider keys"
      lead={`Your own keys are tried before credits. This month they have used ${dollars(account.byok_usage)} of a free ${dollars(account.byok_allowance)} at list price.`}
      actions={
        isAdmin && (
          <Action label="Add key" kind="primary" run={add}>
            <Select
              label="Provider"
              name="provider"
              options={providers.filter((each) => each.takes_own_key).map(({ id }) => [id, id])}
            />
            <Input
              label="Key"
              name="key"
              type="password"
              required
              hint="It is stored encrypted, and never shown again."
            />
            <Choices />
          </Action>
        )
      }
    >
      <Table
        label="Provider key list"
        rows={keys}
        empty={<Empty title="No provider keys">Every call runs on credits.</Empty>}
        columns={[
          ['Provider', ({ provider, name }) => <Named name={provider} note={name} />],
          ['Key', ({ hint }) => <code>••••{hint}</code>],
          [
            'If it fails',
            ({ exclusive }) => (exclusive ? 'Never use credits for this provider' : 'Fall back to credits'),
          ],
          ['Added', (key) => <When at={key.created_at} dayOnly />],
          ['', (key) => isAdmin && <KeyActions of={key} />],
        ]}
      />
    </Page>
  );
}

function KeyActions({ of }: { of: Key }): ReactNode {
  const params = { path: { ...useOrganization().path, provider_key_id: of.id } };
  const route = '/v1/organizations/{organization_id}/provider-keys/{provider_key_id}';
  const test = async (): Promise<ReactNode> => {
    const { ok, message } = (await bodyOf(api.POST(`${route}/test`, { params }))).data;
    return (
      <p className={ok ? 'notice good' : 'notice bad'} role="status">
        {ok && 'The key works. '}
        {message}
      </p>
    );
  };
  return (
    <>
      <Action label="Test" title={`Test the ${of.provider} key`} run={test}>
        <p>This makes the provider’s cheapest call, which the provider bills to the key.</p>
      </Action>
      <Action
        label="Edit"
        title={`Edit the ${of.provider} key`}
        confirm="Save"
        run={(filled) => api.PATCH(route, { params, body: choicesIn(filled) })}
      >
        <Choices of={of} />
      </Action>
      <Action
        label="Delete"
        title={`Delete the ${of.provider} key?`}
        kind="danger"
        run={() => api.DELETE(route, { params })}
      >
        <p>Jobs that are running on it will fail.</p>
      </Action>
    </>
  );
}

function Choices({ of }: { of?: Key }): ReactNode {
  return (
    <>
      <Input label="Name" name="name" placeholder="Optional" defaultValue={of?.name ?? ''} />
      <Checkbox
        label="Exclusive"
        name="exclusive"
        hint="Never use credits for this provider."
        defaultChecked={of?.exclusive}
      />
    </>
  );
}

function choicesIn(filled: Filled): Pick<Key, 'name' | 'exclusive'> {
  return { name: filled.optional('name'), exclusive: filled.isChecked('exclusive') };
}
