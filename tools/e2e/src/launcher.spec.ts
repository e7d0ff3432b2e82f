import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { eventually, runToolbooth, serveOnLoopback, ToolboothCommand } from '@toolbooth/e2e';
import { startSandbox } from '@toolbooth/sandbox';

const scratch = mkdtempSync(join(tmpdir(), 'toolbooth-launcher-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const read = (folder, name) => JSON.parse(readFileSync(join(scratch, folder, `${name}.json`), 'utf8'));
const upArguments = (folder, ...more) => ['up', '--port', '0', '--data-dir', join(scratch, folder), ...more];

async function up(folder, ...more) {
  const command = new ToolboothCommand(upArguments(folder, ...more));
  await command.prints('Try it');
  return command;
}

function isAlive(pid) {
  try {
    return (
      process.kill(pid, 0) &&
      !/^\d+ \(.*\) Z/.test(process.platform === 'linux' ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '')
    );
  } catch {
    return false;
  }
}

it('seeds a first account, prints a call that works, keeps others out, and leaves nothing running', async () => {
  const command = await up('sandbox', '--sandbox', '--split');
  const processes = read('sandbox', 'processes');
  try {
    expect(Object.keys(processes).sort()).toEqual([
      'api-gateway',
      'auth',
      'billing',
      'jobs',
      'mcp-gateway',
      'nats',
      'postgres',
      'router',
    ]);
    expect(Object.keys(read('sandbox', 'credentials')).sort()).toEqual([
      'admin_token',
      'api_key',
      'organization_id',
      'owner_email',
      'owner_password',
      'url',
    ]);
    expect(statSync(join(scratch, 'sandbox/credentials.json')).mode & 0o777).toBe(0o600);

    const [, url, authorization, body] = /curl (\S+) -H 'Authorization: (.+?)' .* -d '(.+)'/.exec(
      command.stdout,
    );
    const answer = await fetch(url, { method: 'POST', headers: { authorization }, body });
    expect([answer.status, answer.headers.get('x-toolbooth-sandbox')]).toEqual([200, 'true']);

    expect(await runToolbooth(upArguments('sandbox', '--sandbox'))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Another Toolbooth is running'),
    });
  } finally {
    expect((await command.stop()).code).toBe(0);
  }
  expect(Object.values(processes).filter(isAlive)).toEqual([]);
  expect((await runToolbooth(upArguments('sandbox'))).stderr).toContain('This data belongs to a sandbox');
}, 180_000);

it('takes its servers with it when it is killed, and starts again on the same data', async () => {
  const first = await up('killed');
  const { api_key } = read('killed', 'credentials');
  const processes = Object.values(read('killed', 'processes'));
  await first.stop('SIGKILL');
  await eventually(() => expect(processes.filter(isAlive)).toEqual([]));
  const second = await up('killed');
  await second.stop();
  expect(second.stdout).toContain(api_key);
}, 120_000);

it('says that a port is taken', async () => {
  await using other = await serveOnLoopback(() => undefined);
  const { port } = new URL(other.url);
  expect(await runToolbooth(upArguments('taken', '--port', port))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} on 127.0.0.1 is taken`),
  });
});

it.each([
  ['TOOLBOOTH_EGRESS_ALLOW', 'everything'],
  ['TOOLBOOTH_DISABLED_PROVIDERS', 'tavilly'],
  ['TOOLBOOTH_CONFIG', '/no/such/file.yaml'],
])('names %s when it is wrong', async (name, value) => {
  const { code, stderr } = await runToolbooth(upArguments('wrong'), { environment: { [name]: value } });
  expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^${name}: `, 'm'))]);
});

it('has a doctor that asks first, and then says which key is wrong', async () => {
  const sandbox = await startSandbox();
  const environment = { ...sandbox.environment, TOOLBOOTH_EXA_API_KEY: 'invalid' };
  expect((await runToolbooth(['doctor', 'tavily', 'exa'], { environment })).stderr).toContain(
    'No call was made',
  );
  const unasked = sandbox.requests();
  const { code, stdout } = await runToolbooth(['doctor', 'tavily', 'exa', '--yes'], { environment });
  await sandbox.close();
  expect([unasked, code]).toEqual([[], 1]);
  expect(stdout).toMatch(/tavily +ok/);
  expect(stdout).toMatch(/exa +FAILED +The provider rejected the key/);
});
