import type { ReactNode } from 'react';
import { api, bodyOf, type ItemOf } from '../api/client';
import { usePages } from '../api/queries';
import { useSession } from '../shell/session';
import { Action } from '../ui/actions';
import { MailedLink } from '../ui/code';
import { When } from '../ui/dates';
import { TextFilter, useFilters } from '../ui/filters';
import { Section } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { Table } from '../ui/table';
import { Named, Nothing, Status } from '../ui/values';
import { ErasePerson, Erasures } from './erasure';

type Person = ItemOf<'auth.people.list'>;

const MAX_NAMED_ORGANIZATIONS = 3;

export function People(): ReactNode {
  const { search } = useFilters('search');
  return (
    <Section title="People" actions={<TextFilter name="search" label="Find" />}>
      <Loads key={search}>
        <PeopleList search={search} />
      </Loads>
      <Erasures of="person" />
    </Section>
  );
}

function PeopleList({ search }: { search: string | undefined }): ReactNode {
  const people = usePages('/v1/admin/people', { query: { search } });
  return (
    <Table
      label="People list"
      rows={people}
      empty={<Empty title="Nobody matches" />}
      columns={[
        ['Person', ({ email, name }) => <Named name={email} note={name} />],
        ['Organizations', (person) => <Memberships of={person} />],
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
  );
}

function Memberships({ of }: { of: Person }): ReactNode {
  const names = of.memberships.map((each) => each.organization_name);
  if (names.length <= MAX_NAMED_ORGANIZATIONS) return names.join(', ') || <Nothing />;
  return (
    <details>
      <summary>{names.length} organizations</summary>
      {names.join(', ')}
    </details>
  );
}

function PersonActions({ of: { id, email, disabled } }: { of: Person }): ReactNode {
  const { me } = useSession();
  const params = { path: { user_id: id } };
  const reset = async (): Promise<ReactNode> => {
    const { data } = await bodyOf(api.POST('/v1/admin/people/{user_id}/password-reset', { params }));
    return <MailedLink what="link" to={email} {...data} />;
  };
  return (
    <>
      {!disabled && (
        <Action label="Reset password" confirm="Make a link" run={reset}>
          <p>With this link, {email} sets a new password. It works once, for 24 hours.</p>
        </Action>
      )}
      {id !== me.id && (
        <Action
          key={String(disabled)}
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
      )}
      {id !== me.id && <ErasePerson id={id} email={email} />}
    </>
  );
}
