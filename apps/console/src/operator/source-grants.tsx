import type { ReactNode } from 'react';
import { api, bodyOf, type ItemOf } from '../api/client';
import { useAll } from '../api/queries';
import { requireUnchanged } from '../api/require-unchanged';
import { Action, type Submission } from '../ui/actions';
import { Choices } from '../ui/choices';
import { Select } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { count, Named } from '../ui/values';

type Source = ItemOf<'router.tool-sources.list'>;
type Grant = Source['organizations'];

const reaches = [
  ['some', 'Only the organizations ticked'],
  ['all', 'Every organization, new ones too'],
] as const;

export function SourceGrants({ of }: { of: Source }): ReactNode {
  // Sent even if untouched, which confirms a grant that an upgrade left.
  const save = async (filled: Filled, { initial }: Submission): Promise<unknown> => {
    const organizations = grantIn(filled);
    const sources = (await bodyOf(api.GET('/v1/admin/tool-sources'))).data;
    const stored = sources.find(({ id }) => id === of.id)?.organizations ?? organizations;
    requireUnchanged('organizations', { opened: grantIn(initial), stored, wanted: organizations });
    return api.PATCH('/v1/admin/tool-sources/{source_id}', {
      params: { path: { source_id: of.id } },
      body: { organizations },
    });
  };
  return (
    <Action label="Grants" title={`Who may use ${of.id}`} confirm="Save" run={save}>
      <GrantFields grant={of.organizations} />
    </Action>
  );
}

/** A new source is open to nobody, unless there is only one organization. */
export function GrantFields({ grant }: { grant?: Grant }): ReactNode {
  const organizations = useAll('/v1/admin/organizations');
  const chosen = grant ?? (organizations.length === 1 ? organizations.map(({ id }) => id) : []);
  return (
    <div className="grant">
      <Select
        label="Open to"
        name="reach"
        options={reaches}
        defaultValue={chosen === 'all' ? 'all' : 'some'}
        hint="For any other, its tools do not exist."
      />
      <Choices
        label="Organizations"
        name="organizations"
        options={organizations.map(({ id, name }) => [id, name, id])}
        chosen={chosen === 'all' ? [] : chosen}
      />
    </div>
  );
}

export function grantIn(filled: Filled): Grant {
  return filled.text('reach') === 'all' ? 'all' : filled.all('organizations');
}

export function OpenTo({ of: { organizations, open_by_upgrade } }: { of: Source }): ReactNode {
  if (organizations === 'all')
    return <Named name="Everyone" note={open_by_upgrade && <span className="tag busy">Not reviewed</span>} />;
  const { length } = organizations;
  return length === 0 ? (
    <span className="tag busy">Nobody</span>
  ) : (
    `${count(length)} organization${length > 1 ? 's' : ''}`
  );
}

export function OpenByUpgrade({ sources }: { sources: Source[] }): ReactNode {
  const open = sources.filter(({ open_by_upgrade }) => open_by_upgrade);
  return (
    open.length > 0 && (
      <p className="notice busy">
        An earlier release left these open to every organization, on your credential:{' '}
        {open.map(({ id, from_config }) => (from_config ? `${id} (in the YAML file)` : id)).join(', ')}.
        Narrow or confirm each under Grants, or with <code>organizations</code> in the file.
      </p>
    )
  );
}
