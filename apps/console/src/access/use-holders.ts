import { useAll } from '../api/queries';
import { useProjects } from '../shell/projects';
import { useSession } from '../shell/session';
import type { Locks } from './rule-fields';
import { type Level, rulesSetIn } from './rules';

export interface RuleHolder {
  id: string;
  level: Level;
  label: string;
  locks?: Locks;
}

/** The projects, keys, apps and trusts that this person may ask about. */
export function useHolders(): RuleHolder[] {
  const { can } = useSession();
  const projects = useProjects().all;
  const keys = useAll('/v1/organizations/{organization_id}/keys');
  const apps = useAll('/v1/organizations/{organization_id}/apps');
  const trusts = useAll('/v1/organizations/{organization_id}/trusts');
  const byAdmin = (names: string[]): Locks | undefined =>
    can('admin') ? undefined : { names, by: 'an admin' };
  return [
    ...projects.map(({ id, name }): RuleHolder => ({ id, level: 'project', label: name })),
    ...keys
      .filter(({ status }) => status !== 'revoked')
      .map(({ id, name, hint, set_by_admin }): RuleHolder => ({
        id,
        level: 'key',
        label: `${name} (${hint.slice(-5)})`,
        locks: byAdmin(set_by_admin),
      })),
    ...apps.map(({ id, name, user_email, set_by_admin }): RuleHolder => ({
      id,
      level: 'app',
      label: `${name} (${user_email})`,
      locks: byAdmin(set_by_admin),
    })),
    ...trusts.map((trust): RuleHolder => ({
      id: trust.id,
      level: 'trust',
      label: trust.name,
      locks: can('admin') && !can('operator') ? { names: rulesSetIn(trust), by: 'the operator' } : undefined,
    })),
  ];
}
