import type { ReactNode } from 'react';
import { ApiError } from '../api/api-error';
import { api } from '../api/client';
import { usePages } from '../api/queries';
import { Action } from '../ui/actions';
import { Input } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { Table } from '../ui/table';
import { Status } from '../ui/values';

const REFRESH_MS = 5000;

export function EraseOrganization({ id, name }: { id: string; name: string }): ReactNode {
  const params = { path: { organization_id: id } };
  return (
    <Erase name={name} run={() => api.DELETE('/v1/admin/organizations/{organization_id}', { params })}>
      Its projects, keys, apps, provider keys, webhooks and jobs are deleted, with the arguments, results and
      names in its records. Amounts stay in the ledger, and its members keep their accounts.
    </Erase>
  );
}

export function ErasePerson({ id, email }: { id: string; email: string }): ReactNode {
  const params = { path: { user_id: id } };
  return (
    <Erase name={email} run={() => api.DELETE('/v1/admin/people/{user_id}', { params })}>
      Their account, memberships, apps and jobs are deleted, with the arguments, results and names in the
      records of their calls. Their keys are disabled, and amounts stay in the ledger.
    </Erase>
  );
}

interface EraseProps {
  name: string;
  run: () => Promise<unknown>;
  children: ReactNode;
}

function Erase({ name, run, children }: EraseProps): ReactNode {
  const confirm = (filled: Filled): Promise<unknown> => {
    // A page shows a run of spaces as one.
    if (filled.text('confirmation').split(/\s+/).join(' ') === name.split(/\s+/).join(' ')) return run();
    throw new ApiError({
      code: 'invalid_request',
      param: 'confirmation',
      message: `That is not “${name}”, so nothing was erased.`,
    });
  };
  return (
    <Action label="Erase" title={`Erase ${name}?`} confirm="Erase for good" kind="danger" run={confirm}>
      <p>{children}</p>
      <p className="notice bad">This cannot be undone.</p>
      <Input label={`Type “${name}” to confirm`} name="confirmation" required />
    </Action>
  );
}

/** Those under way, and those that ended in the last 15 minutes. Only their ids are left. */
export function Erasures({ of: kind }: { of: 'organization' | 'person' }): ReactNode {
  const { items, more } = usePages('/v1/admin/erasures', { refetchInterval: REFRESH_MS });
  return (
    <Table
      label="Erasures"
      rows={{ items: items.filter((each) => each.kind === kind), more }}
      empty={null}
      columns={[
        ['Recent erasure', ({ id }) => <code>{id}</code>],
        ['Status', ({ status }) => <Status of={status} />],
      ]}
    />
  );
}
