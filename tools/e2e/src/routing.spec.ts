import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, serveOnLoopback } from '@toolbooth/e2e';
import { queryOnce } from '@toolbooth/testing';
import { entrances } from './test-support/entrances.js';
import { startOrdersService } from './test-support/orders-service.js';
import { faultResultStore } from './test-support/result-store.js';
import { times, useToolbooth } from './test-support/use-toolbooth.js';

const toolbooth = useToolbooth({
  providers: ['tavily', 'exa', 'serper'],
  environment: {
    // An attempt that is not the last gets half of this, which must outlast a busy machine's pause.
    TOOLBOOTH_CALL_TIMEOUT_SECONDS: '7',
    TOOLBOOTH_DISABLED_PROVIDERS: 'searxng',
    TOOLBOOTH_MAX_STORED_MB: '1',
  },
});

const search = (client, provider, args = {}, fields = {}) =>
  client.call('web_search', { query: 'q', ...args }, { provider, ...fields });

async function withOwnKey(provider, key, exclusive = false) {
  const organization = await toolbooth.newOrganization();
  await toolbooth.admin.data(`/v1/organizations/${organization.organizationId}/provider-keys`, {
    provider,
    key,
    exclusive,
  });
  return organization.client;
}

describe('preferences', () => {
  it.each([
    [undefined, 'tavily'],
    [{ order: ['exa'] }, 'exa'],
    [{ only: ['serper', 'exa'] }, 'exa'],
    [{ ignore: ['tavily', 'exa'] }, 'serper'],
    [{ sort: 'price' }, 'serper'],
  ])('%j is served by %s', async (provider, servedBy) => {
    expect((await search(toolbooth.agent, provider)).body.served_by).toBe(servedBy);
  });

  it('sorts by measured latency', async () => {
    const only = ['tavily', 'exa'];
    toolbooth.sandbox.tune({ latencyMs: 1000 }, 'tavily');
    // A pause of the machine counts as latency too, and then it is measured again.
    await eventually(async () => {
      await Promise.all(only.map((id) => times(5, () => search(toolbooth.agent, id))));
      expect((await search(toolbooth.agent, { only, sort: 'latency' })).body.served_by).toBe('exa');
    });
  });

  it('tries only the first route without fallbacks', async () => {
    toolbooth.sandbox.fail('tavily', 'outage', { times: 1 });
    expect((await search(toolbooth.agent, { allow_fallbacks: false })).body.error.code).toBe('route_failed');
    expect(toolbooth.sandbox.requests()).toHaveLength(1);
  });

  it('tells settings that exclude everything from a missing key', async () => {
    expect((await search(toolbooth.agent, { only: ['fal-ai'] })).body.error.code).toBe(
      'no_allowed_providers',
    );
    expect((await search(toolbooth.agent, undefined, { category: 'pdf' })).body.error).toMatchObject({
      code: 'tool_requires_own_key',
      message: expect.stringContaining('firecrawl'),
    });
    const { status, body } = await toolbooth.agent.post('/v1/run/web-search', {
      input: { query: 'q' },
      provider: 'nobody',
    });
    expect([status, body.error.code]).toEqual([404, 'CL_PROVIDER_NOT_FOUND']);
  });
});

it.each([
  ['balance', () => toolbooth.newOrganization({ credits: 0.006 })],
  ['limit', () => toolbooth.newKey({ limit: 0.006 })],
])('says when a low %s chose a cheaper provider', async (_name, newCaller) => {
  const { client } = await newCaller();
  expect((await search(client, { only: ['exa', 'serper'] })).body).toMatchObject({
    served_by: 'serper',
    result: {
      notes: [
        'serper served this call, because your remaining balance or spending limit is too low for exa.',
      ],
    },
  });
});

it('bounds the bytes that an organization has stored, and still serves a call that stores none', async () => {
  const { client } = await toolbooth.newOrganization();
  toolbooth.sandbox.tune({ pageText: 'x'.repeat(190_000) });
  const scrape = (headers) =>
    client.call('web_scrape', { url: 'https://example.com/', max_chars: 190_000 }, {}, headers);
  for (let call = 0; call < 6; call++)
    expect((await scrape({ 'idempotency-key': `k${call}` })).status).toBe(200);
  await eventually(async () =>
    expect((await scrape({ 'idempotency-key': crypto.randomUUID() })).body.error.message).toContain(
      'TOOLBOOTH_MAX_STORED_MB',
    ),
  );
  expect([(await scrape({ 'idempotency-key': 'k0' })).status, (await scrape()).status]).toEqual([200, 200]);
});

describe('fallback', () => {
  const lossOf = async (id) => (await toolbooth.admin.data(`/v1/admin/usage?organization_id=${id}`))[0].loss;

  it.each([
    ['bad_key', 'key_rejected'],
    ['quota', 'quota_spent'],
    ['rate_limit', 'rate_limited'],
    ['outage', 'provider_error'],
    ['cut', 'provider_error'],
    ['garbage', 'unreadable_answer'],
    ['wrong_shape', 'unreadable_answer'],
    ['flood', expect.stringMatching(/unreadable_answer|timeout/)],
    ['hang', 'timeout'],
    ['trickle', 'timeout'],
  ])('goes on after %s, and charges once, for the provider that served', async (fault, outcome) => {
    await search(toolbooth.agent, 'tavily');
    const { client, organizationId } = await toolbooth.newOrganization({ credits: 1 });
    toolbooth.sandbox.fail('tavily', fault);
    // As the last route, Exa gets all of the time that is left.
    const { body } = await search(client, { only: ['tavily', 'exa'] });
    expect((await client.data(`/v1/generation?id=${body.id}`)).attempts).toMatchObject([
      { provider: 'tavily', outcome },
      { provider: 'exa', outcome: 'ok' },
    ]);
    expect((await client.data('/v1/credits')).total_usage).toBe(0.00714);
    const wasTurnedAway = ['bad_key', 'quota', 'rate_limit', 'outage'].includes(fault);
    expect(await lossOf(organizationId)).toBe(wasTurnedAway ? 0 : 0.008);
  });

  it('counts no more losses once a provider hangs for everyone', async () => {
    await search(toolbooth.agent, 'tavily');
    const { client, organizationId } = await toolbooth.newOrganization();
    toolbooth.sandbox.fail('tavily', 'hang');
    await times(6, () => search(client));
    expect(await lossOf(organizationId)).toBe(0.016);
    toolbooth.sandbox.reset();
    await search(toolbooth.agent, 'tavily');
  });

  it.each(Object.entries(entrances))('serves a query too long for Tavily through %s', async (_name, call) => {
    const { result, servedBy } = await call(toolbooth.agent, 'web_search', { query: 'tides '.repeat(100) });
    expect(result.results).toHaveLength(5);
    expect(servedBy !== 'tavily' || result.notes.length > 0).toBe(true);
  });

  it('ends at a page that does not exist, and goes on from one that was unreadable', async () => {
    const scrape = (path) =>
      toolbooth.agent.call(
        'web_scrape',
        { url: `https://example.com${path}` },
        { provider: { only: ['tavily', 'exa'] } },
      );
    expect((await scrape('/missing')).body.error.code).toBe('target_unavailable');
    await scrape('/blocked');
    expect(toolbooth.sandbox.requests().map(({ provider }) => provider)).toEqual(['tavily', 'tavily', 'exa']);
  });
});

describe('own keys', () => {
  it('go first, free within the allowance, unless the call asks for credits', async () => {
    const client = await withOwnKey('exa', 'own-key');
    expect((await search(client)).body).toMatchObject({
      provider: 'exa',
      usage: { cost: 0.007, charged: 0, is_byok: true },
    });
    expect(toolbooth.sandbox.requests()[0].key).toBe('own-key');
    expect((await search(client, { only: ['toolbooth'] })).body.usage.is_byok).toBe(false);
  });

  it('rest after failing, which no other organization notices', async () => {
    const [broken, sound] = [await withOwnKey('exa', 'invalid-key'), await withOwnKey('exa', 'own-key')];
    for (let call = 0; call < 4; call++) expect((await search(broken)).body.provider).toBe('toolbooth');
    expect(toolbooth.sandbox.requests('exa').filter(({ key }) => key === 'invalid-key')).toHaveLength(3);
    expect((await search(sound)).body.provider).toBe('exa');
  });

  it.each([
    ['bad_key', 'was rejected'],
    ['quota', 'has spent its quota'],
  ])('are named in a note when %s moves a call to credits', async (fault, problem) => {
    const client = await withOwnKey('exa', 'own-key');
    toolbooth.sandbox.fail('exa', fault, { times: 1 });
    expect((await search(client)).body).toMatchObject({
      provider: 'toolbooth',
      result: { notes: [`This call ran on credits, because your own exa key ${problem}.`] },
    });
  });

  it('show their state, tell webhooks when it changes, and take a new secret', async () => {
    const { client, organizationId } = await toolbooth.newOrganization();
    const path = `/v1/organizations/${organizationId}`;
    // The address guard stops the deliveries, which are listed all the same.
    const webhook = await toolbooth.admin.data(`${path}/webhooks`, { url: `${toolbooth.url}/hook` });
    const { id } = await toolbooth.admin.data(`${path}/provider-keys`, {
      provider: 'exa',
      key: 'invalid-key',
    });
    const shows = (state) =>
      eventually(async () =>
        expect(await toolbooth.admin.data(`${path}/provider-keys`)).toMatchObject([
          { id, state, state_since: expect.any(String) },
        ]),
      );

    for (let call = 0; call < 4; call++) {
      expect((await search(client)).body.result.notes).toEqual([
        'This call ran on credits, because your own exa key was rejected.',
      ]);
    }
    await shows('rejected');
    await toolbooth.admin.patch(`${path}/provider-keys/${id}`, { key: 'a-new-secret-of-ours' });
    await shows('working');
    await eventually(async () => expect((await search(client)).body.provider).toBe('exa'));
    toolbooth.sandbox.fail('exa', 'quota', { times: 1 });
    await search(client);
    await shows('spent');
    await toolbooth.admin.data(`${path}/provider-keys/${id}/test`, {});
    await shows('working');

    await eventually(async () => {
      const deliveries = await toolbooth.admin.data(`${path}/webhooks/${webhook.id}/deliveries`);
      const changes = deliveries.map(({ body }) => JSON.parse(body).data);
      expect(changes.map((data) => `${data.previous_state} to ${data.state}`).sort()).toEqual([
        'rejected to working',
        'spent to working',
        'working to rejected',
        'working to spent',
      ]);
    });
    await eventually(async () => {
      const log = JSON.stringify(await toolbooth.admin.data(`${path}/audit-log`));
      expect(log).toContain('router.provider-keys.update');
      expect(log).not.toContain('a-new-secret');
    });
  });

  it('are bounded in bytes', async () => {
    const path = `/v1/organizations/${(await toolbooth.newOrganization()).organizationId}/provider-keys`;
    const answers = await times(14, () =>
      toolbooth.admin.post(path, { provider: 'exa', key: 'k'.repeat(4096) }),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(11).fill(201), 409, 409, 409]);
  });

  it('leave a call to be replayed after its only route is gone', async () => {
    const { client, organizationId } = await toolbooth.newOrganization();
    const path = `/v1/organizations/${organizationId}/provider-keys`;
    const { id } = await toolbooth.admin.data(path, { provider: 'exa', key: 'ours' });
    const send = async (key, query = 'q') =>
      (
        await client.call(
          'web_search',
          { query },
          { provider: { only: ['exa'], ignore: ['toolbooth'] } },
          { 'idempotency-key': key },
        )
      ).body;
    const first = await send('first');
    expect(first.provider).toBe('exa');

    await toolbooth.admin.delete(`${path}/${id}`);
    await eventually(async () =>
      expect((await send(crypto.randomUUID())).error?.code).toBe('tool_requires_own_key'),
    );
    expect(await send('first')).toEqual(first);
    expect((await send('first', 'other')).error.code).toBe('idempotency_key_reused');
  });

  it('keep their provider off credits when exclusive', async () => {
    const client = await withOwnKey('exa', 'invalid-key', true);
    expect((await search(client, 'exa')).body.error.code).toBe('route_failed');
    expect(toolbooth.sandbox.requests()).toHaveLength(1);
  });
});

describe('the cache', () => {
  const cached = (client, args, max_age = 60) => search(client, undefined, args, { cache: { max_age } });

  it('gives a project its own earlier result for free, if both calls asked', async () => {
    const { client } = await toolbooth.newOrganization();
    await search(client);
    const first = (await cached(client)).body;
    expect(first.cached).toBeUndefined();
    expect((await cached(client)).body).toMatchObject({
      cached: true,
      result: first.result,
      usage: { cost: 0, charged: 0 },
    });
    const misses = [await search(client), await cached(client, {}, 0), await cached(toolbooth.agent)];
    expect(misses.map(({ body }) => body.cached)).toEqual([undefined, undefined, undefined]);
  });

  it('gives no call the notes on another’s arguments', async () => {
    const { client } = await toolbooth.newOrganization();
    expect((await cached(client, { colour: 'red' })).body.result.notes).toEqual([
      expect.stringContaining('colour'),
    ]);
    expect((await cached(client)).body.result.notes).toBeUndefined();
  });

  it('delays no answer while a write of it hangs', async () => {
    const { client } = await toolbooth.newOrganization();
    const fault = await faultResultStore(
      toolbooth,
      'cache',
      'WHILE fault.is_on() LOOP PERFORM pg_sleep(0.02); END LOOP',
    );
    await cached(client);
    await eventually(async () => expect(await fault.hits()).toBe(1));
    const answers = [
      await cached(client),
      await client.call('web_search', { query: 'q' }, {}, { 'idempotency-key': 'k' }),
    ];
    await fault.end();
    expect(answers).toMatchObject([{ body: { cached: true } }, { status: 200 }]);
  });

  it('never holds people', async () => {
    await cached(toolbooth.agent, { category: 'people' });
    expect((await cached(toolbooth.agent, { category: 'people' })).body).toMatchObject({
      usage: { cost: 0.007 },
    });
  });
});

describe('a source', () => {
  let orders;
  beforeAll(async () => {
    orders = await startOrdersService();
    await orders.addTo(toolbooth);
    await orders.addTo(toolbooth, { id: 'gratis', price: 0 });
  });
  afterEach(() => orders.reset());
  afterAll(() => orders.close());

  const mayHaveActed = { code: 'outcome_unknown', message: expect.stringContaining('may have acted') };

  it('never moves from an own key to the operator’s account', async () => {
    const client = await withOwnKey('orders', 'own');
    orders.answer = 429;
    for (let call = 0; call < 5; call++) expect((await client.call('orders_place', {})).status).toBe(429);
    expect(orders.received.map(({ key }) => key)).toEqual(Array(5).fill('Bearer own'));
  });

  it('keeps cached results apart for two keys, and for a secret that was replaced', async () => {
    const { client, organizationId } = await toolbooth.newOrganization();
    const path = `/v1/organizations/${organizationId}/provider-keys`;
    const { id } = await toolbooth.admin.data(path, { provider: 'orders', key: 'old' });
    const isCached = async (caller) =>
      !!(await caller.call('orders_list', {}, { cache: { max_age: 60 } })).body.cached;
    const other = (await toolbooth.newKey({}, organizationId)).client;
    expect([await isCached(client), await isCached(client), await isCached(other)]).toEqual([
      false,
      true,
      false,
    ]);
    await toolbooth.admin.patch(`${path}/${id}`, { key: 'new' });
    await eventually(async () => expect(await isCached(client)).toBe(false));
    expect(orders.received.at(-1).key).toBe('Bearer new');
  });

  it('serves no cached result of a key that was deleted and added anew', async () => {
    const { client, organizationId } = await toolbooth.newOrganization();
    const path = `/v1/organizations/${organizationId}/provider-keys`;
    const list = () => client.call('orders_list', {}, { cache: { max_age: 60 } });
    const { id } = await toolbooth.admin.data(path, { provider: 'orders', key: 'old' });
    await list();
    await toolbooth.admin.delete(`${path}/${id}`);
    await toolbooth.admin.data(path, { provider: 'orders', key: 'new' });
    await eventually(async () => {
      await list();
      expect(orders.received.at(-1).key).toBe('Bearer new');
    });
  });

  describe('says that a tool may have acted when', () => {
    it('its charge cannot be recorded', async () => {
      const alterEntries = (change) =>
        queryOnce(toolbooth.connections.DATABASE_URL, `ALTER TABLE billing.entries ${change}`);
      await alterEntries("ADD CONSTRAINT refuse CHECK (tool <> 'orders_place') NOT VALID");
      const { body } = await toolbooth.agent.call('orders_place', {});
      await alterEntries('DROP CONSTRAINT refuse');
      expect([body.error, orders.received.length]).toMatchObject([mayHaveActed, 1]);
    });

    it('its result cannot be stored', async () => {
      const fault = await faultResultStore(toolbooth, 'replay');
      const { body } = await toolbooth.agent.call('orders_place', {}, {}, { 'idempotency-key': 'k' });
      await fault.end();
      expect([body.error, orders.received.length]).toMatchObject([mayHaveActed, 1]);
    });
  });

  it('may have acted by the deadline, where a search times out and is not charged', async () => {
    const client = await withOwnKey('brave', 'own-key');
    toolbooth.sandbox.fail('brave', 'hang');
    orders.answer = new Promise(() => undefined);
    const [placed, searched] = await Promise.all([
      toolbooth.agent.call('orders_place', {}),
      search(client, 'brave'),
    ]);
    expect([placed.body.error, orders.received.length]).toMatchObject([mayHaveActed, 1]);
    expect(searched).toMatchObject({ status: 504, body: { error: { code: 'upstream_timeout' } } });
    expect(await client.data('/v1/credits')).toMatchObject({ total_usage: 0, held: 0 });
  });

  it.each([
    [500, 'CL_PROVIDER_DOWN'],
    [303, 'CL_OUTCOME_UNKNOWN'],
  ])('neither invites nor makes a repeat of a change that got a %i', async (status, code) => {
    const { client } = await toolbooth.newOrganization();
    orders.answer = status;
    const place = () => client.post('/v1/run/orders_place', { input: {} }, { 'idempotency-key': 'k' });
    for (const { body } of [await place(), await place()])
      expect(body.error).toMatchObject({ code, retryable: false });
    expect(orders.received).toHaveLength(1);
  });

  it('frees the idempotency key of a change only if its own connection was refused', async () => {
    const server = await serveOnLoopback(({ socket }, response) => {
      // It stops listening, and still answers this request.
      socket.server.close();
      response.writeHead(303, { location: '/outcome', connection: 'close' }).end();
    });
    await orders.addTo(toolbooth, { id: 'closing', base_url: server.url });
    const { client } = await toolbooth.newOrganization();
    const place = async (key, item) =>
      (await client.call('closing_place', { body: { item } }, {}, { 'idempotency-key': key })).body.error;
    expect(await place('redirected', 'rope')).toMatchObject(mayHaveActed);
    expect((await place('redirected', 'sail')).code).toBe('idempotency_key_reused');
    const unsent = { code: 'route_failed', message: expect.not.stringContaining('may have acted') };
    for (const item of ['rope', 'sail']) expect(await place('refused', item)).toMatchObject(unsent);
  });

  it('counts the arguments of its jobs as stored bytes', async () => {
    const { client } = await toolbooth.newOrganization();
    const start = (item) =>
      client.call('orders_place', { body: { item } }, {}, { prefer: 'respond-async, wait=30' });
    expect((await start('x'.repeat(1_000_000))).body.status).toBe('completed');
    await eventually(async () =>
      expect((await start('x')).body.error.message).toContain('TOOLBOOTH_MAX_STORED_MB'),
    );
  });

  it('serves a tool that costs nothing at a zero balance', async () => {
    const { client } = await toolbooth.newOrganization({ credits: 0 });
    expect((await client.call('gratis_list', {})).body.usage).toEqual({
      cost: 0,
      charged: 0,
      is_byok: false,
    });
    expect((await client.call('orders_list', {})).status).toBe(402);
  });

  it('shows as failing while it answers 403', async () => {
    orders.answer = 403;
    await times(5, () => toolbooth.agent.call('gratis_list', {}));
    expect(
      (await toolbooth.admin.data('/v1/admin/providers')).find(({ id }) => id === 'gratis'),
    ).toMatchObject({
      status: 'failing',
      failures: 5,
    });
  });
});
