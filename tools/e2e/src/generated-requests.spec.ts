import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { rpc } from './test-support/entrances.js';
import { useToolbooth } from './test-support/use-toolbooth.js';

const SEED = 20_270_101;
const REQUESTS_PER_ROUTE = 25;

// Users' addresses are generated too, so nothing that fetches one by itself takes part.
const toolbooth = useToolbooth({ environment: { TOOLBOOTH_DISABLED_PROVIDERS: 'direct' } });
const fetchesAnAddress = /tool-sources|webhooks/;

const awkward = fc.constantFrom(
  '',
  ' ',
  '\0',
  '\ud83c',
  '%',
  '../..',
  "'; --",
  '__proto__',
  'constructor',
  '-1',
  '1e400',
  '9'.repeat(40),
  '0000-00-00',
  '0000-01-01',
  '9999-12-31',
  '2027-02-30',
  'x'.repeat(3000),
  -1,
  0,
  0.1,
  2 ** 31,
  1e21,
  [],
  {},
  null,
  true,
);
const anything = fc.oneof(awkward, fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }));

/** Mostly what the schema asks for, so that requests get past the first check. */
function valuesOf(schema, components, example) {
  if (schema.$ref) return valuesOf(components[schema.$ref.split('/').at(-1)], components);
  const fitting =
    example !== undefined && !schema.properties
      ? fc.constant(example)
      : fittingValuesOf(schema, components, example);
  return fc.oneof({ weight: 6, arbitrary: fitting }, { weight: 1, arbitrary: anything });
}

function fittingValuesOf(schema, components, example) {
  const { type, anyOf, properties, required = [], items = {}, minimum = 0, maximum = 100, format } = schema;
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (anyOf) return fc.oneof(...anyOf.map((choice) => valuesOf(choice, components)));
  if (properties) {
    const members = Object.entries(properties).map(([name, member]) => [
      name,
      valuesOf(member, components, example?.[name]),
    ]);
    return fc.record(Object.fromEntries(members), { requiredKeys: required });
  }
  if (type === 'array') return fc.array(valuesOf(items, components), { maxLength: 3 });
  if (type === 'integer' || type === 'number')
    return fc.oneof(
      fc.constantFrom(minimum, maximum),
      fc.integer({ min: minimum, max: Math.min(maximum, 1000) }),
    );
  if (type === 'boolean') return fc.boolean();
  if (format?.startsWith('date'))
    return fc
      .date({ noInvalidDate: true })
      .map((date) => date.toISOString().slice(0, format === 'date' ? 10 : undefined));
  return type === 'string'
    ? fc.oneof(fc.string({ unit: 'grapheme' }), fc.stringMatching(/^[a-z]{2,8}$/))
    : anything;
}

const inUrl = (value) =>
  encodeURIComponent((typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed());

it('gives each body in the OpenAPI document an example, with no optional field of a management call', async () => {
  const { paths } = (await toolbooth.client().get('/openapi.json')).body;
  const exampleOf = (operation) => operation.requestBody.content['application/json'].example;
  const withBody = Object.values(paths)
    .flatMap(Object.values)
    .filter(({ requestBody }) => requestBody);
  expect(withBody.filter((operation) => !exampleOf(operation))).toEqual([]);
  expect(exampleOf(paths['/v1/organizations/{organization_id}/keys'].post)).toEqual({ name: '' });
  expect(exampleOf(paths['/v1/admin/organizations/{organization_id}'].patch)).toEqual({});
  expect(JSON.stringify(paths)).not.toContain(String(Number.MIN_SAFE_INTEGER));
});

it(`answers no request made from the OpenAPI document with a 500 (seed ${SEED})`, async () => {
  const { paths, components } = (await toolbooth.client().get('/openapi.json')).body;
  const { client, organizationId } = await toolbooth.newOrganization({ credits: 100_000 });
  const known = {
    organization_id: organizationId,
    project_id: (
      await toolbooth.admin.data(`/v1/organizations/${organizationId}/projects`, { name: 'Spare' })
    ).id,
    key_id: (await toolbooth.newKey({}, organizationId)).id,
  };
  toolbooth.sandbox.tune({ jobMs: 0 });
  const statuses = [];

  // Calls come first, since a later request may change the plan.
  for (const [template, item] of Object.entries(paths).filter(([path]) => !fetchesAnAddress.test(path))) {
    for (const [method, { parameters = [], requestBody, tags }] of Object.entries(item)) {
      const { schema, example } = requestBody?.content['application/json'] ?? {};
      // The other examples are blanks.
      const isCall = /Tools|Run style/.test(tags[0]);
      const inPlace = (place) =>
        Object.fromEntries(
          parameters
            .filter((each) => each.in === place)
            .map(({ name, schema }) => [
              name,
              known[name] ? fc.constant(known[name]) : valuesOf(schema, components.schemas),
            ]),
        );
      const requests = fc.record({
        path: fc.record(inPlace('path')),
        query: fc.record(inPlace('query'), { requiredKeys: [] }),
        body: schema ? valuesOf(schema, components.schemas, isCall ? example : undefined) : fc.constant(),
      });
      const caller = /Organization|Operator/.test(tags[0]) ? toolbooth.admin : client;
      const send = async ({ path, query, body }) => {
        const url = `${template.replace(/\{(\w+)\}/g, (_, name) => `x${inUrl(path[name])}`.slice(known[name] ? 1 : 0))}?${Object.entries(
          query,
        )
          .map(([name, value]) => `${name}=${inUrl(value)}`)
          .join('&')}`;
        const answer = await caller.send(
          method.toUpperCase(),
          url,
          body === undefined ? undefined : JSON.stringify(body),
        );
        statuses.push(answer.status);
        expect({ method, url, body, isFault: answer.status === 500 }).toMatchObject({ isFault: false });
      };
      await Promise.all((await fc.sample(requests, { seed: SEED, numRuns: REQUESTS_PER_ROUTE })).map(send));
    }
  }
  expect(statuses.filter((status) => status < 300).length).toBeGreaterThan(statuses.length / 10);
  expect(toolbooth.log).not.toContain('"level":50');
}, 240_000);

it(`answers no generated MCP message with an internal error (seed ${SEED})`, async () => {
  const method = fc.constantFrom(
    'initialize',
    'ping',
    'tools/list',
    'tools/call',
    'tasks/get',
    'tasks/result',
    'tasks/cancel',
    'server/discover',
  );
  const name = fc.oneof(
    fc.constantFrom('web_search', 'job_status', 'job_cancel', 'search_tools', 'call_tool'),
    anything,
  );
  const args = fc.record(
    { name, query: anything, job_id: anything, cursor: anything, max_results: anything, arguments: anything },
    { requiredKeys: [] },
  );
  const meta = fc.dictionary(
    fc.constantFrom(
      'com.toolbooth/provider',
      'com.toolbooth/cache',
      'com.toolbooth/idempotency-key',
      'traceparent',
    ),
    anything,
  );
  const params = fc.record(
    { name, arguments: args, taskId: anything, _meta: meta },
    { requiredKeys: ['name', 'arguments'] },
  );
  for (const message of await fc.sample(fc.tuple(fc.oneof(fc.constant('tools/call'), method), params), {
    seed: SEED,
    numRuns: 500,
  })) {
    const { status, body } = await rpc(toolbooth.agent, ...message);
    const isFault = status >= 500 || JSON.stringify(body).includes('internal_error');
    expect({ message, body, isFault }).toMatchObject({ isFault: false });
  }
});

it.each([
  ['a body over 2 MiB', JSON.stringify({ arguments: { query: 'q'.repeat(2 ** 21) } }), 413, '2 MiB'],
  ['deep nesting', `{"arguments":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 400, '64 levels'],
  [
    'too many names',
    { arguments: Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`a${index}`, 1])) },
    400,
    '200 names',
  ],
  [
    'a long list',
    { arguments: { query: 'q', include_domains: Array(50_000).fill('example.com') } },
    400,
    'include_domains',
  ],
])('refuses %s, and says which limit it passed', async (_what, body, status, limit) => {
  expect(await toolbooth.agent.post('/v1/tools/web_search', body)).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(limit) } },
  });
});
