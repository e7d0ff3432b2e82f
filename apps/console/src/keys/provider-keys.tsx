import type { ReactNode } from 'react';
import { api, bodyOf, type ItemOf } from '../api/client';
import { useData } from '../api/queries';
import { Action, Edit } from '../ui/actions';
import { When } from '../ui/dates';
import { Checkbox, Input, Select } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { Page } from '../ui/page';
import { Empty, Problem } from '../ui/states';
import { Table } from '../ui/table';
import { dollars, Named, Status } from '../ui/values';

type Key = ItemOf<'router.provider-keys.list'>;

/** What is wrong with a key that is not working, and what that costs. */
export function troubleWith({ provider, hint, state, exclusive }: Key): string {
  if (state === 'dropped')
    return `${provider} has moved, so its calls are refused until you enter your key again or delete it.`;
  const fault = state === 'spent' ? 'has no quota left' : 'was rejected';
  const effect = exclusive ? 'Calls skip this provider' : 'Calls that it would serve are paid from credits';
  return `Your ${provider} key ${hint && `ending in ${hint} `}${fault}. ${effect}, unless another of your keys serves them.`;
}

export function ProviderKeys(): ReactNode {
  const keys = useData('/v1/organizations/{organization_id}/provider-keys');
  const providers = useData('/v1/organizations/{organization_id}/providers');
  const account = useData('/v1/organizations/{organization_id}/account');
  const add = (filled: Filled): Promise<unknown> =>
    api.POST('/v1/organizations/{organization_id}/provider-keys', {
      body: { provider: filled.text('provider'), key: filled.text('key'), ...choicesIn(filled) },
    });
  return (
    <Page
      title="Provider keys"
      lead={`Your own keys are tried before credits. This month they have used ${dollars(account.byok_usage)} of a free ${dollars(account.byok_allowance)} at list price.`}
      actions={
        <Action label="Add key" kind="primary" needs="admin" run={add}>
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
      }
    >
      {keys
        .filter(({ state }) => state !== 'working')
        .map((key) => (
          <Problem key={key.id} error={{ message: troubleWith(key) }} />
        ))}
      <Table
        label="Provider key list"
        rows={keys}
        empty={<Empty title="No provider keys">Every call runs on credits.</Empty>}
        columns={[
          ['Provider', ({ provider, name }) => <Named name={provider} note={name} />],
          ['Key', ({ hint }) => <code>••••{hint}</code>],
          [
            'Status',
            ({ state, state_since }) => (
              <Named
                name={<Status of={state} />}
                note={
                  state !== 'working' && (
                    <>
                      since <When at={state_since} />
                    </>
                  )
                }
              />
            ),
          ],
          [
            'If it fails',
            ({ exclusive }) => (exclusive ? 'Never use credits for this provider' : 'Fall back to credits'),
          ],
          ['Added', (key) => <When at={key.created_at} dayOnly />],
          ['', (key) => <KeyActions of={key} />],
        ]}
      />
    </Page>
  );
}

function KeyActions({ of }: { of: Key }): ReactNode {
  const params = { path: { provider_key_id: of.id } };
  const route = '/v1/organizations/{organization_id}/provider-keys/{provider_key_id}';
  const isStored = of.state !== 'dropped';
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
      {isStored && (
        <Action label="Test" needs="admin" title={`Test the ${of.provider} key`} run={test}>
          <p>This makes the provider’s cheapest call, which the provider bills to the key.</p>
        </Action>
      )}
      <Edit
        needs="admin"
        title={`Edit the ${of.provider} key`}
        read={(filled) => ({ ...choicesIn(filled), key: filled.text('key') })}
        save={(body) => api.PATCH(route, { params, body })}
      >
        <Input
          label="New key"
          name="key"
          type="password"
          required={!isStored}
          hint={
            isStored
              ? 'Leave it empty to keep the stored one.'
              : 'The earlier one was erased when the source moved.'
          }
        />
        <Choices of={of} />
      </Edit>
      <Action
        label="Delete"
        needs="admin"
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
