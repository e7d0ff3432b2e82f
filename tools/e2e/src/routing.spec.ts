import { describe, expect, it } from '@jest/globals';
import { entrances } from './test-support/entrances.js';
import { times, useToolbooth } from './test-support/use-toolbooth.js';

const toolbooth = useToolbooth({
  providers: ['tavily', 'exa', 'serper'],
  environment: { TOOLBOOTH_CALL_TIMEOUT_SECONDS: '4', TOOLBOOTH_DISABLED_PROVIDERS: 'searxng' },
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
    await Promise.all(only.map((id) => times(5, () => search(toolbooth.agent, id))));
    expect((await search(toolbooth.agent, { only, sort: 'latency' })).body.served_by).toBe('exa');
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

describe('fallback', () => {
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
    const { client } = await toolbooth.newOrganization({ credits: 1 });
    toolbooth.sandbox.fail('tavily', fault);
    const { body } = await search(client);
    expect((await client.data(`/v1/generation?id=${body.id}`)).attempts).toMatchObject([
      { provider: 'tavily', outcome },
      { provider: 'exa', outcome: 'ok' },
    ]);
    expect((await client.data('/v1/credits')).total_usage).toBe(0.00714);
  });

  it.each(Object.entries(entrances))('serves a query too long for Tavily through %s', async (_name, call) => {
    const { result, servedBy } = await call(toolbooth.agent, 'web_search', { query: 'tides '.repeat(100) });
    expect(result.results).toHaveLength(5);
    expect(servedBy !== 'tavily' || result.notes.length > 0).toBe(true);
  });

  it('keeps one deadline across attempts, and charges nothing past it', async () => {
    const client = await withOwnKey('brave', 'own-key');
    toolbooth.sandbox.fail('brave', 'hang');
    expect(await search(client, 'brave')).toMatchObject({
      status: 504,
      body: { error: { code: 'upstream_timeout' } },
    });
    expect(await client.data('/v1/credits')).toMatchObject({ total_usage: 0, held: 0 });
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

  it('never holds people', async () => {
    await cached(toolbooth.agent, { category: 'people' });
    expect((await cached(toolbooth.agent, { category: 'people' })).body).toMatchObject({
      usage: { cost: 0.007 },
    });
  });
});
