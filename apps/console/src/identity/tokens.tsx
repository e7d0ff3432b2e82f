import type { ReactNode } from 'react';
import { api, bodyOf, type ItemOf } from '../api/client';
import { usePages } from '../api/queries';
import { useSession } from '../shell/session';
import { Action } from '../ui/actions';
import { ShownOnce } from '../ui/code';
import { When } from '../ui/dates';
import { Input, Select } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { ExpiryField, expiryIn } from '../ui/limits';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { inWords, Named, Status } from '../ui/values';

type Token = ItemOf<'auth.tokens.list'>;

const route = '/v1/organizations/{organization_id}/tokens';

const roles = [
  ['member', 'Member: manages the keys that it makes'],
  ['admin', 'Admin: manages keys, projects and people'],
  ['owner', 'Owner: manages everything'],
] as const;

export function Tokens(): ReactNode {
  const { can } = useSession();
  const tokens = usePages(route);
  const create = async (filled: Filled): Promise<ReactNode> => {
    const body = {
      name: filled.text('name'),
      role: filled.text('role') as Token['role'],
      expires_at: expiryIn(filled),
    };
    const { data } = await bodyOf(api.POST(route, { body }));
    return <ShownOnce what="token" secret={data.token} />;
  };
  const action = (
    <Action label="Create token" title="Create a management token" kind="primary" run={create}>
      <Input label="Name" name="name" required />
      <Select
        label="Role"
        name="role"
        options={roles.filter(([role]) => can(role))}
        hint="It never has more than your role, and stops working if you leave."
      />
      <ExpiryField />
    </Action>
  );
  return (
    <Section
      title="Management tokens"
      lead="For scripts that manage this organization. A token calls no tool."
      actions={action}
    >
      <Table
        label="Token list"
        rows={tokens}
        empty={<Empty title="No management tokens" />}
        columns={[
          ['Token', ({ name, hint }) => <Named name={name} note={hint} />],
          [
            'Role',
            ({ role, created_by }) => (
              <Named name={inWords(role)} note={`by ${created_by ?? 'the operator'}`} />
            ),
          ],
          ['Status', ({ status }) => <Status of={status} />],
          ['Expires', (token) => <When at={token.expires_at} dayOnly />],
          ['Last used', (token) => <When at={token.last_used_at} />],
          ['', (token) => <Revoke of={token} />],
        ]}
      />
    </Section>
  );
}

function Revoke({ of: { id, name } }: { of: Token }): ReactNode {
  const params = { path: { token_id: id } };
  return (
    <Action
      label="Revoke"
      title={`Revoke ${name}?`}
      kind="danger"
      run={() => api.DELETE(`${route}/{token_id}`, { params })}
    >
      <p>It stops working within 2 seconds, for good. The keys that it made keep working.</p>
    </Action>
  );
}
