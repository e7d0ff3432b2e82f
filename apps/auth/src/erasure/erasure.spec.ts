import { afterAll, beforeAll, expect, it } from '@jest/globals';
import {
  configureOrganization,
  eraseIn,
  eraseOrganization,
  erasePerson,
  listErasures,
  listWholeAuditLog,
  recordAudit,
} from '@toolbooth/contracts';
import { retry } from '@toolbooth/service';
import { hashOf } from '../secrets/secrets.service.js';
import { type Rig, startAuth } from '../test-support/auth-rig.js';

let rig: Rig;
beforeAll(async () => {
  rig = await startAuth();
});
afterAll(() => rig.close());

/** Makes the waiting pass due, and gives the erasures once it has been replaced or has ended. */
async function finishPass(number) {
  await retry(
    async () => {
      const due = await rig.sql('UPDATE erasure_passes SET send_at_ms = 0 WHERE number = $1 RETURNING id', [
        number,
      ]);
      expect(due).toEqual([]);
    },
    { deadline: Date.now() + 50_000, delayMs: 50, maxDelayMs: 50 },
  );
  return (await rig.manage(listErasures)).items;
}

it('asks every service until each has erased, across a restart, and then takes what came late', async () => {
  const { organization, inOrganization, caller } = await rig.addMember({ role: 'owner' });
  await expect(rig.manage(eraseOrganization, inOrganization)).rejects.toThrow(
    'Suspend this organization first',
  );
  await rig.manage(configureOrganization, { ...inOrganization, suspended: true });

  const erasing = { id: organization.id, kind: 'organization', status: 'erasing' };
  expect(await rig.manage(eraseOrganization, inOrganization)).toEqual(erasing);
  await rig.restart();
  expect((await rig.manage(listErasures)).items).toEqual([erasing]);

  const asked = new Set();
  for (const service of ['jobs', 'router', 'billing'])
    rig.bus.serve(eraseIn(service), ({ subject }) => void asked.add(`${service} ${subject.organizationId}`));
  await rig.bus.flush();
  expect(await finishPass(0)).toEqual([{ ...erasing, status: 'erased' }]);
  expect([...asked].sort()).toEqual(
    ['billing', 'jobs', 'router'].map((service) => `${service} ${organization.id}`),
  );

  await rig.bus.request(recordAudit, {
    actor: caller,
    action: 'jobs.webhooks.create',
    organizationId: organization.id,
    targetId: 'wh_1',
    detailsJson: '{"url":"https://late.example"}',
  });
  await finishPass(1);
  expect(await finishPass(2)).toEqual([]);
  const [late] = (await rig.manage(listWholeAuditLog, inOrganization)).items;
  expect(late).toMatchObject({ action: 'jobs.webhooks.create', actor_id: caller.id, actor_label: 'Erased' });
  expect(late.details).toEqual({});
});

it('erases an organization with 10,000 members, their apps and a long audit log', async () => {
  const { organization, inOrganization } = await rig.addMember({ role: 'owner' });
  const other = await rig.addMember();
  await rig.sql(
    `WITH people AS (INSERT INTO users (id, email) SELECT n, n FROM generate_series(1, 9999) n RETURNING id)
     INSERT INTO memberships (organization_id, user_id, role) SELECT $1, id, 'member' FROM people`,
    [organization.id],
  );
  await rig.sql(
    `INSERT INTO audit_log (id, organization_id, action, actor_kind, actor_id, actor_label, details_json)
     SELECT n, $1, 'auth.people.signIn', 'person', n, 'Ada', '{"method":"sso"}' FROM generate_series(1, 10001) n`,
    [organization.id],
  );
  const addApps = ({ id, default_project_id }, userId, clientIds) =>
    rig.sql(
      `INSERT INTO connected_apps (id, organization_id, project_id, user_id, client_id, name, expires_at)
       SELECT gen_random_uuid(), $1, $2, $3, unnest($4::text[]), 'App', now() + '1 day'`,
      [id, default_project_id, userId, clientIds],
    );
  const clientIds = Array.from({ length: 250 }, (_, n) => `client_${n}`);
  await addApps(organization, '1', [...clientIds, ...clientIds]);
  await addApps(other.organization, other.caller.id, ['client_7']);
  await rig.sql(
    `INSERT INTO oauth_records (kind, id_hash, payload, expires_at)
     SELECT 'Client', unnest($1::text[]), '{}', now() + '1 day'`,
    [clientIds.map(hashOf)],
  );

  await rig.manage(configureOrganization, { ...inOrganization, suspended: true });
  await rig.manage(eraseOrganization, inOrganization);
  await rig.bus.request(
    eraseIn('auth'),
    { id: 'pass', kind: 'organization', subject: { organizationId: organization.id } },
    Date.now() + 50_000,
  );

  const [left] = await rig.sql(
    `SELECT (SELECT count(*)::int FROM memberships WHERE organization_id = $1) AS members,
       (SELECT count(*)::int FROM changes WHERE topic ~ '^[0-9]+$') AS announced,
       (SELECT count(*)::int FROM audit_log WHERE actor_label = 'Ada' OR details_json LIKE '%sso%') AS entries,
       (SELECT array_agg(id_hash) FROM oauth_records WHERE kind = 'Client') AS clients`,
    [organization.id],
  );
  expect(left).toMatchObject({ members: 0, entries: 0, clients: [hashOf('client_7')] });
  // The feed keeps its last 10,000 changes.
  expect(left.announced).toBeGreaterThanOrEqual(9998);
});

it('does not let an operator erase themselves', async () => {
  const { caller } = await rig.addMember();
  await expect(rig.manage(erasePerson, { user_id: caller.id }, caller)).rejects.toThrow(
    'cannot erase yourself',
  );
});
