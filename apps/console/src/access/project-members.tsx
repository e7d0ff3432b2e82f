import { type ReactNode, useState } from 'react';
import { hasCode } from '../api/api-error';
import { api } from '../api/client';
import { useAll } from '../api/queries';
import type { Project } from '../shell/projects';
import { Action, type Submission } from '../ui/actions';
import { Choices } from '../ui/choices';
import { Checkbox } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { WatchedFields } from '../ui/watched-fields';

const route = '/v1/organizations/{organization_id}/projects/{project_id}';

interface Membership {
  restricted: boolean;
  ids: string[];
}

function membershipIn(filled: Filled): Membership {
  return { restricted: filled.isChecked('restricted'), ids: filled.all('user_id') };
}

export function ProjectMembers({ of }: { of: Project }): ReactNode {
  const path = { project_id: of.id };
  // Each opening reads the members afresh, since the boxes do not follow a refresh.
  const [opening, setOpening] = useState(Date.now);
  // Members are added first, since restricting disables the keys of whoever is not one yet.
  const save = async (filled: Filled, { initial }: Submission): Promise<void> => {
    const [before, { restricted, ids }] = [membershipIn(initial), membershipIn(filled)];
    for (const user_id of ids.filter((id) => !before.ids.includes(id)))
      await api.PUT(`${route}/members/{user_id}`, { params: { path: { ...path, user_id } } });
    if (restricted !== before.restricted) await api.PATCH(route, { params: { path }, body: { restricted } });
    for (const user_id of before.ids.filter((id) => !ids.includes(id))) {
      await api
        .DELETE(`${route}/members/{user_id}`, { params: { path: { ...path, user_id } } })
        .catch((error: unknown) => {
          if (!hasCode(error, 'not_found')) throw error;
        });
    }
  };
  return (
    <Action
      needs="admin"
      label="Members"
      title={`Members of ${of.name}`}
      confirm="Save"
      run={save}
      onClosed={() => setOpening(Date.now())}
    >
      <MembershipFields of={of} opening={opening} />
    </Action>
  );
}

function MembershipFields({ of, opening }: { of: Project; opening: number }): ReactNode {
  const people = useAll('/v1/organizations/{organization_id}/members');
  const members = useAll(`${route}/members`, { path: { project_id: of.id }, version: opening });
  const stored = { restricted: of.restricted, ids: members.map(({ id }) => id) };
  const [draft, setDraft] = useState<Membership>();
  const admits = ({ restricted, ids }: Membership, id: string): boolean => !restricted || ids.includes(id);
  const losing = people.filter(
    ({ id, role }) => role === 'member' && admits(stored, id) && !admits(draft ?? stored, id),
  );
  return (
    <WatchedFields onChange={(filled) => setDraft(membershipIn(filled))}>
      <Checkbox
        label="Restricted"
        name="restricted"
        hint="Only admins and the people ticked below see it and use it."
        defaultChecked={of.restricted}
      />
      <Choices
        label="People"
        name="user_id"
        options={people.map(({ id, email, role }) => [
          id,
          email,
          role === 'member' ? undefined : `Has access as an ${role}`,
        ])}
        chosen={stored.ids}
      />
      <div role="status">
        {losing.length > 0 && (
          <p className="notice busy">
            Saving takes this project from {losing.map(({ email }) => email).join(', ')}. Their keys in it are
            disabled, their apps in it disconnected and their jobs in it cancelled.
          </p>
        )}
      </div>
    </WatchedFields>
  );
}
