import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import {
  addProjectMember,
  findStopTimes,
  createChildKey,
  createKey,
  createProject,
  createToken,
  createTrust,
  deleteTrust,
  explainAccess,
  getKey,
  listAuditLog,
  listIssuers,
  listKeys,
  listProjects,
  listTokens,
  refreshSpender,
  removeMember,
  resolveCaller,
  revokeKey,
  revokeToken,
  updateKey,
  updateMember,
  updatePerson,
  updateTrust,
  usd,
} from '@toolbooth/contracts';
import { createCertificate, TokenIssuer } from '@toolbooth/testing';
import { SignJWT, UnsecuredJWT } from 'jose';
import { CleanupService } from '../cleanup/cleanup.service.js';
import { type Rig, startAuth } from '../test-support/auth-rig.js';

const folder = mkdtempSync(join(tmpdir(), 'toolbooth-issuers-'));
let rig: Rig, ci: TokenIssuer, cluster: TokenIssuer, stranger: TokenIssuer;

beforeAll(async () => {
  const tls = await createCertificate('127.0.0.1');
  [ci, cluster, stranger] = await Promise.all([
    TokenIssuer.start(),
    TokenIssuer.start(tls),
    TokenIssuer.start(),
  ]);
  cluster.requiredToken = await cluster.sign('toolbooth');
  stranger.requiredToken = 'another';
  writeFileSync(join(folder, 'ca.crt'), tls.cert);
  writeFileSync(join(folder, 'token'), `${cluster.requiredToken}\n`);
  rig = await startAuth({
    TOOLBOOTH_TRUSTED_ISSUERS: [ci.url, cluster.url, stranger.url].join(),
    TOOLBOOTH_ISSUER_CA_FILE: join(folder, 'ca.crt'),
    TOOLBOOTH_ISSUER_TOKEN_FILE: join(folder, 'token'),
  });
});
afterAll(async () => {
  await rig.close();
  for (const issuer of [ci, cluster, stranger]) await issuer[Symbol.asyncDispose]();
  rmSync(folder, { recursive: true });
});

const holderOf = (secret) => rig.holderOf(secret, 'rest');
const resolve = (secret) => rig.bus.request(resolveCaller, { kind: 'bearer', secret, audience: 'rest' });
const refusalOf = (attempt) =>
  attempt.then(
    () => 'accepted',
    ({ code, details }) => [code, details.param].join(' ').trim(),
  );
const aTeam = async () => ({ organization_id: (await rig.addOrganization()).id });

it('stops a person’s jobs in the projects that are not open to them', async () => {
  const { organization, inOrganization: team, caller: member } = await rig.addMember();
  const { caller: admin } = await rig.addMember({ organization, role: 'admin' });
  const restricted = async (name) =>
    (await rig.manage(createProject, { ...team, name, restricted: true })).id;
  const projectIds = [
    organization.default_project_id,
    await restricted('Joined'),
    await restricted('Closed'),
    (await rig.addOrganization()).default_project_id,
  ];
  await rig.manage(addProjectMember, { ...team, project_id: projectIds[1], user_id: member.id });
  const stopTimes = (...people) =>
    rig.bus.request(
      findStopTimes,
      people.flatMap(({ id }) => projectIds.map((projectId) => ({ kind: 'member', id, projectId }))),
    );

  expect(await stopTimes(member, admin)).toEqual([0, 0, Infinity, Infinity, 0, 0, 0, Infinity]);
  await rig.manage(updatePerson, { user_id: admin.id, disabled: true });
  expect(await stopTimes(admin)).toEqual(Array(4).fill(Infinity));
});

describe('a management token', () => {
  const make = (member, role, fields = {}) =>
    rig.manage(createToken, { ...member.inOrganization, name: 'Pipeline', role, ...fields }, member.caller);

  it('has at most its maker’s role, then and later, and ends when they leave', async () => {
    const admin = await rig.addMember({ role: 'admin' });
    const [id, maker] = [admin.organization.id, { ...admin.inOrganization, user_id: admin.caller.id }];
    expect(await refusalOf(make(admin, 'owner'))).toBe('forbidden role');
    const { token } = await make(admin, 'admin');
    expect(await holderOf(token)).toMatchObject({ isOperator: false, roleByOrganization: { [id]: 'admin' } });
    expect((await resolve(token)).topics).toContain(admin.caller.id);
    expect(await rig.holderOf(token, 'mcp')).toBe('invalid_token');

    await rig.manage(updateMember, { ...maker, role: 'member' });
    expect((await holderOf(token)).roleByOrganization).toEqual({ [id]: 'member' });
    expect((await rig.manage(listTokens, admin.inOrganization)).items).toMatchObject([
      { role: 'member', status: 'active', created_by: admin.email },
    ]);
    await rig.manage(removeMember, maker);
    await expect(resolve(token)).rejects.toThrow('was revoked, or its maker');
  });

  it('is named in the audit log, and says why once it is expired, revoked or cut short', async () => {
    const admin = await rig.addMember({ role: 'admin' });
    expect(await refusalOf(make(admin, 'admin', { expires_at: '2020-01-01' }))).toBe(
      'invalid_request expires_at',
    );
    const [one, other] = [
      await make(admin, 'admin'),
      await make(admin, 'admin', { expires_at: '2999-01-01' }),
    ];
    await rig.manage(createProject, { ...admin.inOrganization, name: 'Two' }, await holderOf(one.token));
    const { items } = await rig.manage(listAuditLog, admin.inOrganization);
    expect(items[0]).toMatchObject({ actor_kind: 'token', actor_id: one.id, actor_label: 'Pipeline' });
    expect(JSON.stringify(items)).not.toContain(one.token);

    await rig.manage(revokeToken, { ...admin.inOrganization, token_id: one.id });
    await rig.sql('UPDATE management_tokens SET expires_at = $2 WHERE id = $1', [other.id, new Date(0)]);
    await expect(resolve(one.token)).rejects.toThrow('was revoked');
    await expect(resolve(other.token)).rejects.toThrow('has expired');
    await expect(resolve(other.token.slice(0, -1))).rejects.toThrow('Copy the whole token');
  });

  it('with the role of member sees only its own keys, and the restricted projects of its maker', async () => {
    const member = await rig.addMember();
    const team = member.inOrganization;
    const restricted = (name) => rig.manage(createProject, { ...team, name, restricted: true });
    const [open, closed] = [await restricted('Open'), await restricted('Closed')];
    await rig.manage(addProjectMember, { ...team, project_id: open.id, user_id: member.caller.id });
    const personal = await rig.manage(createKey, { ...team, name: 'Personal' }, member.caller);
    const caller = await holderOf((await make(member, 'member')).token);

    expect(caller.hiddenProjectIds).toEqual([closed.id]);
    expect((await rig.manage(listProjects, team, caller)).items.map(({ id }) => id)).not.toContain(closed.id);
    const made = await rig.manage(createKey, { ...team, name: 'Made', project_id: open.id }, caller);
    expect((await rig.manage(listKeys, team, caller)).items).toMatchObject([
      { id: made.id, created_by: member.email, created_with_token: 'Pipeline' },
    ]);
    expect(await refusalOf(rig.manage(revokeKey, { ...team, key_id: personal.id }, caller))).toBe(
      'not_found key_id',
    );
    expect((await rig.manage(listTokens, team, caller)).items).toEqual([]);
    await rig.manage(removeMember, { ...team, user_id: member.caller.id });
    expect(await holderOf(made.key)).toBe('api_key_disabled');
  });
});

describe('a child key', () => {
  async function aParent(fields = {}) {
    const team = await aTeam();
    const key = await rig.manage(createKey, { ...team, name: 'Parent', ...fields });
    const caller = await holderOf(key.key);
    const child = (input = {}) => rig.manage(createChildKey, input, caller);
    return { team, path: { ...team, key_id: key.id }, caller, child };
  }
  const secondsLeft = ({ expires_at }) => Math.ceil((Date.parse(expires_at) - Date.now()) / 60_000) * 60;

  it('is its parent with a limit, rules and labels of its own, and ends when its parent does', async () => {
    const { path, caller, child } = await aParent({ limit: 5, tools: ['web_*'] });
    const made = await child({ limit: 0.5, read_only: true, user: 'ada', tags: ['run-7', 'run-7'] });
    expect(await holderOf(made.key)).toEqual({
      ...caller,
      child: { id: made.id, limit: { amountNanoUsd: usd('0.5'), reset: null, includeByok: false } },
      fixedLabels: { user: 'ada', tags: ['run-7'] },
      rules: [...caller.rules, expect.objectContaining({ name: 'child key' })],
    });
    expect(await rig.bus.request(refreshSpender, await holderOf(made.key))).toEqual(await holderOf(made.key));
    await rig.manage(updateKey, { ...path, disabled: true });
    expect(await holderOf(made.key)).toBe('api_key_disabled');
    await rig.manage(revokeKey, path);
    await expect(resolve(made.key)).rejects.toThrow('parent is revoked');
    expect(await refusalOf(child())).toBe('api_key_revoked');
  });

  it('lives an hour by default, no longer than its parent, and is cleared away', async () => {
    const { path, child } = await aParent({ expires_at: new Date(Date.now() + 7_200_000).toISOString() });
    const [usual, long] = [await child(), await child({ ttl_seconds: 86_400 })];
    expect([secondsLeft(usual), secondsLeft(long)]).toEqual([3600, 7200]);
    expect((await resolve(usual.key)).expiresAt).toBe(Date.parse(usual.expires_at));

    await rig.sql('UPDATE child_keys SET expires_at = $2 WHERE id = $1', [usual.id, new Date(0)]);
    expect(await holderOf(usual.key)).toBe('api_key_expired');
    expect((await rig.manage(getKey, path)).live_children).toBe(1);
    await rig.service(CleanupService).deleteExpired();
    expect(await rig.sql('SELECT FROM child_keys WHERE id = $1', [usual.id])).toEqual([]);
    expect(await holderOf(usual.key)).toBe('api_key_expired');
  });

  it('refuses a misspelt tool, and rules that are too long', async () => {
    const { child } = await aParent();
    await expect(child({ tools: ['web_serch'] })).rejects.toThrow('Did you mean "web_search"?');
    const denied_domains = Array.from({ length: 500 }, (_, index) => `site-${index}.example.com`);
    await expect(child({ denied_domains })).rejects.toThrow('at most 8000 characters');
  });

  it('is one of at most 10,000, in no key list, audit log or change feed', async () => {
    const { team, path, child } = await aParent();
    await rig.sql(
      `INSERT INTO child_keys (id, parent_id, secret_hash, include_byok, rules, expires_at)
       SELECT n, $1, n, false, '{}', now() + (n - 5.5) * interval '1 hour' FROM generate_series(1, 9995) AS n`,
      [path.key_id],
    );
    const traces = () =>
      rig.sql('SELECT (SELECT max(number) FROM changes) AS a, (SELECT count(*) FROM audit_log) AS b');
    const before = await traces();
    const outcomes = await Promise.all(Array.from({ length: 40 }, () => refusalOf(child())));
    expect(outcomes.sort()).toEqual([...Array(10).fill('accepted'), ...Array(30).fill('conflict')]);
    expect((await rig.manage(listKeys, team)).items).toMatchObject([{ live_children: 10_000 }]);
    expect(await traces()).toEqual(before);
  });
});

describe('a trust', () => {
  const trust = (team, subject, fields = {}) =>
    rig.manage(createTrust, {
      ...team,
      name: randomUUID(),
      issuer: ci.url,
      audience: 'toolbooth',
      subject,
      ...fields,
    });

  it('admits each subject as a caller of its own, by the longest match', async () => {
    const team = await aTeam();
    const token = await ci.sign('a:b:c');
    await expect(resolve(token)).rejects.toThrow('No trust matches this token’s subject (a:b:c)');
    const wide = await trust(team, 'a:*', { limit: 2, tools: ['web_*'] });
    expect(await holderOf(token)).toMatchObject({
      ...{ kind: 'trust', id: wide.id, subject: 'a:b:c', projectId: wide.project_id, userId: null },
      ...{ fixedLabels: { user: 'a:b:c' }, limit: { amountNanoUsd: usd(2) }, rules: [{ name: 'trust' }] },
    });
    const { tools } = await rig.manage(explainAccess, { ...team, trust_id: wide.id, tool: 'translate' });
    expect(tools).toMatchObject([{ verdict: 'refused', level: 'trust' }]);

    for (const subject of ['a:b:*', 'a:b:c*', 'a:b:c']) {
      const { id } = await trust(team, subject);
      expect((await holderOf(token)).id).toBe(id);
    }
    const spender = await holderOf(token);
    expect(await rig.bus.request(refreshSpender, spender)).toEqual(spender);
    expect(await rig.bus.request(findStopTimes, [spender])).toEqual([0]);
    await rig.manage(deleteTrust, { ...team, trust_id: spender.id });
    expect(await rig.bus.request(findStopTimes, [spender])).toEqual([Infinity]);
  });

  it('cannot overlap another project’s, even when both are made at once', async () => {
    const [one, other] = [await aTeam(), await aTeam()];
    await trust(one, 'b:ns:*', { name: 'Taken' });
    for (const subject of ['b:*', 'b:ns:*', 'b:ns:x*', 'b:ns:x', '*'])
      expect(await refusalOf(trust(other, subject))).toBe('conflict subject');
    for (const subject of ['b_*', 'b%*', 'B:*'])
      expect(await refusalOf(trust(other, subject))).toBe('accepted');
    expect(await refusalOf(trust(one, 'b:ns:*'))).toBe('conflict subject');
    expect(await refusalOf(trust(one, 'b:else', { name: 'Taken' }))).toBe('conflict name');
    expect(await refusalOf(trust(one, 'b:x', { issuer: 'https://other.example' }))).toBe(
      'invalid_request issuer',
    );
    const raced = await Promise.all([one, other].map((team) => refusalOf(trust(team, 'b:race'))));
    expect(raced.sort()).toEqual(['accepted', 'conflict subject']);

    await trust(other, 'b:ns:x', { audience: 'second' });
    await expect(resolve(await ci.sign('b:ns:x', { aud: ['toolbooth', 'second'] }))).rejects.toThrow(
      'several trusts',
    );
  });

  it('can only be narrowed by an admin', async () => {
    const { inOrganization: team, caller } = await rig.addMember({ role: 'owner' });
    const { id } = await trust(team, 'c:*', { limit: 10, limit_reset: 'monthly', tools: ['web_*'] });
    await trust(team, 'c:strict:*', { tools: [] });
    const change = (fields, by = caller) =>
      refusalOf(rig.manage(updateTrust, { ...team, trust_id: id, ...fields }, by));
    for (const [fields, param] of [
      [{ subject: 'c*' }, 'subject'],
      [{ subject: 'c:strict:one' }, 'subject'],
      [{ audience: 'other' }, 'audience'],
      [{ issuer: cluster.url }, 'issuer'],
      [{ limit: 11 }, 'limit'],
      [{ limit: null }, 'limit'],
      [{ limit_reset: 'daily' }, 'limit'],
      [{ tools: ['*'] }, 'tools'],
    ])
      expect(await change(fields)).toBe(`forbidden ${param}`);
    expect(await change({ subject: 'c:loose:*', limit: 5, tools: ['web_search'], read_only: true })).toBe(
      'accepted',
    );
    expect(await change({ read_only: false })).toBe('forbidden read_only');
    expect(await change({ subject: 'c:*', read_only: false }, { kind: 'operator' })).toBe('accepted');
  });

  it('tells the holder of a wrong token why, and nothing of any organization', async () => {
    const team = await aTeam();
    await trust(team, 'd', { name: 'Secret name', audience: 'secret-audience' });
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: ci.url, sub: 'd', aud: 'secret-audience', exp: now + 60 };
    const signed = (changes) => ci.sign('d', { ...claims, ...changes });
    expect((await holderOf(await signed({ nbf: now + 30 }))).kind).toBe('trust');
    for (const [token, reason] of [
      [signed({ aud: 'other' }), 'together with its audience (other)'],
      [signed({ exp: now - 1 }), 'has expired'],
      [signed({ exp: now - 3600 }), 'has expired'],
      [signed({ exp: undefined }), '`exp` is missing'],
      [signed({ aud: undefined }), '`aud` is missing'],
      [signed({ sub: 'd\0' }), '`sub` is missing or cannot be used'],
      [signed({ nbf: now + 3600 }), 'not valid yet'],
      [signed({ iss: 'https://other.example' }), 'is not trusted here'],
      [signed({ iss: { toString: 1 } }), 'is not trusted here'],
      [stranger.sign('d', claims), 'matches no key of its issuer'],
      [new UnsecuredJWT(claims).encode(), 'not a JWT that is signed'],
      [
        new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(new Uint8Array(32)),
        'not a JWT that is signed',
      ],
      ['eyJ.e30.', 'is not trusted here'],
      ['eyJ.cut.short', 'not a JWT that is signed'],
    ]) {
      const { code, message } = await resolve(await token).catch((error) => error);
      expect({ code, message }).toEqual({ code: 'invalid_token', message: expect.stringContaining(reason) });
      expect(message).not.toMatch(/secret|org_|proj_/i);
    }
  });

  it('reads a cluster’s keys with its authority and token, which goes to no other issuer', async () => {
    await trust(await aTeam(), 'e', { issuer: cluster.url });
    expect((await holderOf(await cluster.sign('e'))).kind).toBe('trust');
    expect(await holderOf(await stranger.sign('e'))).toBe('tools_unavailable');
    expect((await rig.manage(listIssuers)).items.slice(1)).toMatchObject([
      { issuer: cluster.url, keys: 1, error: null },
      { issuer: stranger.url, keys: 0, error: expect.stringContaining('HTTP 403') },
    ]);
    expect([...stranger.requests, ...ci.requests].filter(Boolean)).toEqual([]);
  });

  it('follows a rotation, and keeps known keys while the issuer is down, across a restart', async () => {
    await trust(await aTeam(), 'f');
    await ci.rotate();
    const tokens = await Promise.all(Array.from({ length: 20 }, () => ci.sign('f')));
    const requestsBefore = ci.requests.length;
    expect(await Promise.all(tokens.map(holderOf))).toMatchObject(Array(20).fill({ subject: 'f' }));
    // Discovery and the keys, for each of two replicas.
    expect(ci.requests.length - requestsBefore).toBeLessThanOrEqual(4);

    ci.isDown = true;
    await rig.restart();
    expect((await holderOf(await ci.sign('f'))).subject).toBe('f');
    await ci.rotate();
    await expect(resolve(await ci.sign('f'))).rejects.toThrow('newer keys could not be fetched');
  });
});
