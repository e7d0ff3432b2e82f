import { afterAll, beforeAll, expect, it } from '@jest/globals';
import {
  createInvitation,
  createKey,
  createProject,
  listAuditLog,
  removeMember,
  updateKey,
  updateProject,
} from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { type Rig, startAuth } from '../test-support/auth-rig.js';
import { summaryOf } from './summary.js';

let rig: Rig;
beforeAll(async () => {
  rig = await startAuth();
});
afterAll(() => rig.close());

it('can be followed with nothing missed or repeated, though an older entry commits last', async () => {
  const inOrganization = { organization_id: (await rig.addOrganization('Acme')).id };
  let cursor;
  const next = async () => {
    const read = () => rig.manage(listAuditLog, { ...inOrganization, order: 'asc', limit: 2, cursor });
    const names = [];
    for (let page; (page = await read()).nextCursor; cursor = page.nextCursor)
      names.push(...page.items.map((entry) => `${entry.organization_name}: ${entry.target_name}`));
    return names;
  };
  expect(await next()).toEqual(['Acme: Acme']);

  const slow = await rig.service(Database).pool.connect();
  await slow.query('BEGIN');
  await slow.query(
    `INSERT INTO audit_log (id, action, organization_id, actor_kind, actor_label, details_json, target_name)
     VALUES ('aud_0', 'auth.projects.create', $1, 'operator', 'Admin token', '{}', 'slow')`,
    [inOrganization.organization_id],
  );
  for (const name of ['one', 'two', 'three']) await rig.manage(createProject, { ...inOrganization, name });
  expect(await next()).toEqual(['Acme: one', 'Acme: two', 'Acme: three']);

  await slow.query('COMMIT');
  slow.release();
  expect(await next()).toEqual(['Acme: slow']);
  expect(await next()).toEqual([]);
});

it('tells each change in a sentence, with names and old and new values', async () => {
  const inOrganization = { organization_id: (await rig.addOrganization()).id };
  const email = 'joiner@example.com';
  const visitor = rig.visitor();
  const { url } = await rig.manage(createInvitation, { ...inOrganization, email });
  await visitor.submit(await visitor.open(url), { password: 'a long enough password' });
  const { id: userId } = await rig.personAt(visitor);
  const project = {
    ...inOrganization,
    project_id: (await rig.manage(createProject, { ...inOrganization, name: 'Side' })).id,
  };
  await rig.manage(updateProject, { ...project, name: 'Crawler', limit: 5 });
  await rig.manage(updateProject, { ...project, archived: true });
  await rig.manage(updateProject, { ...project, archived: false });
  const { id: key_id } = await rig.manage(createKey, { ...inOrganization, name: '{role} $&' });
  await rig.manage(updateKey, { ...inOrganization, key_id, tools: [], disabled: true });
  await rig.manage(removeMember, { ...inOrganization, user_id: userId });

  const { items } = await rig.manage(listAuditLog, inOrganization);
  expect(
    items
      .map(({ summary }) => summary)
      .reverse()
      .slice(1),
  ).toEqual([
    `Admin token invited “${email}” as member.`,
    `${email} joined as member.`,
    `${email} signed in by link.`,
    'Admin token created the project “Side”.',
    'Admin token changed the project “Crawler”: name from “Side” to “Crawler”; limit from none to $5.00.',
    'Admin token changed the project “Crawler”: archived.',
    'Admin token changed the project “Crawler”: restored.',
    'Admin token created the API key “{role} $&”.',
    'Admin token changed the API key “{role} $&”: disabled; tools from all to none.',
    `Admin token removed the member “${email}”: role from “member” to none.`,
  ]);
});

it.each([
  ['auth.people.signIn', { method: 'sso' }, 'Ada signed in by SSO.'],
  ['auth.trusts.create', { subject: 'ml:processor' }, 'Ada created the trust “CI” for ml:processor.'],
])(
  'quotes the details of %s as they were written, apart from the name of SSO',
  (action, details, summary) => {
    expect(summaryOf({ action, actor_label: 'Ada', target_name: 'CI', details, changes: {} })).toBe(summary);
  },
);
