import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { useToolbooth } from './test-support/use-toolbooth.js';

const read = (name) => readFileSync(new URL(`../../../../shared/reference/${name}`, import.meta.url), 'utf8');
const toolbooth = useToolbooth({ environment: { TOOLBOOTH_PLATFORM_ID: 'clonvo' } });

/** The first whole JSON object of a text. */
function firstObject(text) {
  const start = text.indexOf('{');
  for (let end = text.indexOf('}', start); start >= 0 && end >= 0; end = text.indexOf('}', end + 1)) {
    try {
      return JSON.parse(text.slice(start, end + 1));
    } catch {
      continue;
    }
  }
}

const examples = ['clawoop-api.txt', 'clonvo-web-search.md'].flatMap((name) =>
  read(name)
    .split(/^\s*curl /m)
    .slice(1)
    .map((text) => {
      const path = /https:\/\/[^/]+([^\s"]+)/.exec(text)[1];
      const body = /^(?:.*\\\n)+\s*-d '([^']+)'/.exec(text)?.[1];
      const documented = text.split(/^\s*(?:Response|```json)\s*$/m)[1];
      return [path, body, text.includes('X-API-Key'), documented && firstObject(documented)];
    }),
);

/** Each documented field, with its type. A null on either side says nothing, and a schema's own fields are ours to choose. */
function missingFrom(actual, documented, at = '') {
  if (documented === null || actual === null || /(properties|supported_options)$/.test(at)) return [];
  if (typeof actual !== typeof documented) return [at];
  if (typeof documented !== 'object') return [];
  if (Array.isArray(documented))
    return documented.length > 0 ? missingFrom(actual[0], documented[0], `${at}[]`) : [];
  return Object.entries(documented).flatMap(([name, value]) =>
    missingFrom(actual[name], value, `${at}.${name}`),
  );
}

it('finds the examples', () => expect(examples.length).toBeGreaterThan(15));

it.each(examples)('%s answers in the documented shape', async (written, body, usesKeyHeader, documented) => {
  const { api_key } = toolbooth.credentials;
  const headers = {
    prefer: 'wait=30',
    ...(usesKeyHeader ? { 'x-api-key': api_key } : { authorization: `Bearer ${api_key}` }),
  };
  const startJob = async () => (await toolbooth.agent.call('generate_image', { prompt: 'A cat' })).body.id;
  const path = written.startsWith('/v1/status/') ? `/v1/status/${await startJob()}` : written;
  const answer = await toolbooth.client().send(body ? 'POST' : 'GET', path, body, headers);
  expect(answer.status).toBe(200);
  expect(missingFrom(answer.body, documented ?? { success: true })).toEqual([]);
});
