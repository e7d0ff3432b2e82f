import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect, it } from '@jest/globals';
import { VERSION } from '@toolbooth/contracts';
import { runToolbooth, serveOnLoopback } from '@toolbooth/e2e';
import { useToolbooth } from './test-support/use-toolbooth.js';

const checkout = fileURLToPath(new URL('../../../', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'toolbooth-package-'));
const program = [join(folder, 'node_modules/.bin/toolbooth')];
const run = (command, args, options) => promisify(execFile)(command, args, { cwd: folder, ...options });

const toolbooth = useToolbooth(async () => {
  await run('npm', ['pack', '--pack-destination', folder], { cwd: checkout, maxBuffer: 2 ** 24 });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  await run('npm', [
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    '--ignore-scripts',
    `./toolbooth-${VERSION}.tgz`,
  ]);
  return { program, cwd: folder, ownServers: true, environment: { TOOLBOOTH_EGRESS_ALLOW: '127.0.0.1' } };
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const settings = () => ({
  TOOLBOOTH_API_URL: toolbooth.url,
  TOOLBOOTH_API_KEY: toolbooth.credentials.api_key,
});

it('serves a billed call and the console, outside the checkout', async () => {
  await using site = await serveOnLoopback((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<p>High water is at noon.</p>'),
  );
  const call = await runToolbooth(['web_scrape', site.url, '--provider', 'direct'], {
    program,
    environment: settings(),
  });
  expect(call).toMatchObject({
    stdout: expect.stringContaining('High water'),
    stderr: expect.stringContaining('$0.000204'),
  });
  const [script] = /\/assets\/\S+\.js/.exec((await toolbooth.client().get('/')).body);
  expect((await toolbooth.client().get(script)).status).toBe(200);
});

it('reads an OpenAPI document', async () => {
  const source = {
    id: 'own',
    type: 'openapi',
    url: `${toolbooth.url}/openapi.json`,
    price: 0,
    tools: ['catalog.list'],
  };
  expect((await toolbooth.admin.data('/v1/admin/tool-sources', source)).skipped).toEqual([]);
});

it('gives a program the SDK, with types for each tool', async () => {
  writeFileSync(
    join(folder, 'agent.ts'),
    `import { Toolbooth } from 'toolbooth';
     const { result } = await new Toolbooth().call('web_search', { query: 'tides', max_results: 2 });
     const urls: string[] = result.results.map((hit) => hit.url);
     console.log(urls.length);
     // @ts-expect-error: max_results is a number.
     export const wrong = () => new Toolbooth().call('web_search', { query: 'tides', max_results: 'two' });`,
  );
  await run(join(checkout, 'node_modules/.bin/tsc'), [
    'agent.ts',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
  ]);
  expect((await run(process.execPath, ['agent.js'], { env: settings() })).stdout).toBe('2\n');
});
