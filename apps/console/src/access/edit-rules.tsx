import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { isSame, requireUnchanged } from '../api/require-unchanged';
import { type Permission, useOrganizationId } from '../shell/session';
import { Action, type Submission } from '../ui/actions';
import type { Filled } from '../ui/filled';
import { type Locks, RuleFields } from './rule-fields';
import { holderOf, type Level, ruleNames, type Rules, rulesIn } from './rules';

const base = '/v1/organizations/{organization_id}';

/** A member is shown only their own keys and apps. */
const editors: Record<Level, Permission> = {
  organization: 'operator',
  project: 'admin',
  key: 'member',
  app: 'member',
  trust: 'admin',
};

interface EditRulesProps {
  level: Level;
  id: string;
  name: string;
  rules: Rules;
  locks: Locks | undefined;
}

export function EditRules({ level, id, name, rules, locks }: EditRulesProps): ReactNode {
  const organization_id = useOrganizationId();
  const holder = holderOf(level, id);
  const save = async (filled: Filled, { initial }: Submission): Promise<unknown> => {
    const [opened, wanted] = [rulesIn(initial), rulesIn(filled)];
    const changed = ruleNames.filter((rule) => !isSame(opened[rule], wanted[rule]));
    if (changed.length === 0) return;
    const { data } = await bodyOf(api.GET(`${base}/access`, { params: { query: holder } }));
    for (const rule of changed)
      requireUnchanged(rule, {
        opened: opened[rule],
        stored: data.levels.at(-1)?.[rule],
        wanted: wanted[rule],
      });
    const body: Partial<Rules> = Object.fromEntries(changed.map((rule) => [rule, wanted[rule]]));
    switch (level) {
      case 'organization':
        return api.PATCH('/v1/admin/organizations/{organization_id}', {
          params: { path: { organization_id } },
          body,
        });
      case 'project':
        return api.PATCH(`${base}/projects/{project_id}`, { params: { path: { project_id: id } }, body });
      case 'key':
        return api.PATCH(`${base}/keys/{key_id}`, { params: { path: { key_id: id } }, body });
      case 'app':
        return api.PATCH(`${base}/apps/{app_id}`, { params: { path: { app_id: id } }, body });
      case 'trust':
        return api.PATCH(`${base}/trusts/{trust_id}`, { params: { path: { trust_id: id } }, body });
    }
  };
  return (
    <Action
      needs={editors[level]}
      label={`Edit ${level} rules`}
      title={`Rules of ${name}`}
      confirm="Save"
      run={save}
    >
      {locks?.by === 'the operator' && (
        <p className="notice">Only the operator can undo what you save here.</p>
      )}
      <RuleFields level={level} holder={holder} of={rules} locks={locks} />
    </Action>
  );
}
