import { type ReactNode, useDeferredValue, useState } from 'react';
import { api, bodyOf, type ItemOf, usePages } from '../api/client';
import { ShownOnce } from '../ui/code';
import { Action } from '../ui/dialogs';
import { Input } from '../ui/fields';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named, Nothing, Status, When } from '../ui/values';

export function People(): ReactNode {
  const [typed, setTyped] = useState('');
  const search = useDeferredValue(typed).trim() || undefined;
  const people = usePages(['people', search], (cursor) =>
    api.GET('/v1/admin/people', { params: { query: { cursor, search } } }),
  );
  return (
    <Section
      title="People"
      actions={
        <Input label="Find" type="search" value={typed} onChange={({ target }) => setTyped(target.value)} />
      }
    >
      <Table
        label="People list"
        rows={people}
        empty={<Empty title="Nobody matches" />}
        columns={[
          ['Person', ({ email, name }) => <Named name={email} note={name} />],
          [
            'Organizations',
            ({ memberships }) => memberships.map((each) => each.organization_name).join(', ') || <Nothing />,
          ],
          [
            'Status',
            ({ disabled, is_operator }) => (
              <Status of={disabled ? 'disabled' : is_operator ? 'operator' : 'active'} />
            ),
          ],
          ['Last sign-in', (person) => <When at={person.signed_in_at} />],
          ['', (person) => <PersonActions of={person} />],
        ]}
      />
    </Section>
  );
}

function PersonActions({ of: { id, email, disabled } }: { of: ItemOf<'auth.people.list'> }): ReactNode {
  const params = { path: { user_id: id } };
  const reset = async (): Promise<ReactNode> => {
    const { data } = await bodyOf(api.POST('/v1/admin/people/{user_id}/password-reset', { params }));
    return <ShownOnce what="link" secret={data.url} />;
  };
  return (
    <>
      <Action label="Reset password" confirm="Make a link" run={reset}>
        <p>With this link, {email} sets a new password. It works once, for 24 hours.</p>
      </Action>
      <Action
        label={disabled ? 'Enable' : 'Disable'}
        kind={disabled ? undefined : 'danger'}
        run={() => api.PATCH('/v1/admin/people/{user_id}', { params, body: { disabled: !disabled } })}
      >
        <p>
          {disabled
            ? `${email} can sign in again.`
            : `${email} is signed out everywhere. Their apps are disconnected and their keys disabled.`}
        </p>
      </Action>
    </>
  );
}
