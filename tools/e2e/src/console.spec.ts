import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { eventually } from '@toolbooth/e2e';
import { OauthApp, Visitor } from '@toolbooth/testing/sign-in';
import axe from 'axe-core';
import { launchBrowser, signIn } from './test-support/browser.js';
import { rpc } from './test-support/entrances.js';
import { useToolbooth } from './test-support/use-toolbooth.js';

const toolbooth = useToolbooth();

let browser, page;
let complaints = [];

beforeAll(async () => {
  browser = await launchBrowser();
  page = await browser.newPage({ baseURL: toolbooth.url });
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on(
    'request',
    (request) => request.url().startsWith(toolbooth.url) || complaints.push(`Loaded ${request.url()}`),
  );
});
afterEach(() => expect(complaints.splice(0)).toEqual([]));
afterAll(() => browser.close());

const go = (name) => page.getByRole('link', { name, exact: true }).first().click();
const press = (name, within = page) => within.getByRole('button', { name, exact: true }).first().click();
const dialog = () => page.getByRole('dialog');
const shows = (text, within = page) => within.getByText(text).first().waitFor();

async function expectAccessible() {
  await page.locator('h1').waitFor();
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ preload: false })');
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect({ at: page.url(), serious: serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`) }).toEqual({
    at: page.url(),
    serious: [],
  });
}

it('takes a newcomer from the first sign-in through keys, a call, a job, activity and apps', async () => {
  await page.goto('/');
  expect((await toolbooth.client().get('/')).headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
  await signIn(page, toolbooth.credentials);
  await shows('Make your first call');
  await expectAccessible();

  await go('API keys');
  await press('Create key');
  await dialog().getByLabel('Name').fill('Nightly agent');
  await dialog().getByLabel('Spending limit').fill('5');
  await dialog().getByText('Allow only some tools').click();
  await dialog().getByLabel('web_search').check();
  await expectAccessible();
  await press('Create key', dialog());
  const client = toolbooth.client(await dialog().locator('pre').textContent());
  await press('Done');
  expect(await client.data('/v1/key')).toMatchObject({ label: 'Nightly agent', limit: 5 });
  expect(await client.data('/v1/tools')).toHaveLength(1);

  await go('Provider keys');
  await press('Add key');
  await dialog().getByLabel('Provider', { exact: true }).selectOption('exa');
  await dialog().getByLabel('Key').fill('a-key-of-our-own-1234');
  await page.keyboard.press('Enter');
  await shows('••••1234');
  await press('Test');
  await press('Test', dialog());
  await shows('The key works.');
  await page.keyboard.press('Escape');

  const markup = '<img src=x onerror=alert(1)><script>alert(1)</script>';
  toolbooth.sandbox.tune({ pageText: markup });
  await go('Tools');
  await go('Web Search');
  await page.getByLabel('query').fill("the moon's tides");
  await press('Run');
  await shows('on your own key');
  await shows(markup);
  await shows(`"the moon'\\''s tides"`);
  await expectAccessible();

  await go('Tools');
  await go('Web Crawl');
  await press('Run');
  await shows('charged $0.011628');

  await page.getByLabel('url', { exact: true }).fill('https://example.com/forever');
  await press('Run');
  await page.getByRole('progressbar').waitFor();
  await go('Jobs');
  await press('Cancel job');
  await press('Cancel job', dialog());
  await shows('Cancelled');

  await go('Activity');
  await shows('Own key', page.getByRole('row', { name: /web_search/ }));
  await shows('$0.011628', page.getByRole('row', { name: /web_crawl Completed/ }));
  await page.getByLabel('Billing').selectOption('byok');
  await eventually(async () => expect(await page.getByRole('row').count()).toBe(2));
  const [download] = await Promise.all([page.waitForEvent('download'), go('Export CSV')]);
  expect(
    readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\n'),
  ).toHaveLength(2);
  await go('web_search');
  await shows('exa', dialog().getByRole('listitem'));
  await expectAccessible();
  await page.keyboard.press('Escape');

  const visitor = new Visitor([toolbooth.url]);
  await visitor.signIn({
    email: toolbooth.credentials.owner_email,
    password: toolbooth.credentials.owner_password,
  });
  const { access_token } = await (await OauthApp.register(toolbooth.url)).connect(visitor);
  await go('Settings');
  await go('Connected apps');
  await press('Disconnect');
  await press('Disconnect', dialog());
  await shows('No apps are connected');
  expect((await rpc(toolbooth.client(access_token), 'tools/list')).status).toBe(401);
}, 180_000);

it('lets the operator create an organization, grant it credits and set its budget', async () => {
  await page.goto('/operator');
  await press('Create organization');
  await dialog().getByLabel('Name').fill('Research');
  await press('Create organization', dialog());
  const row = page.getByRole('row', { name: /Research/ });
  await press('Grant', row);
  await dialog().getByLabel('Amount').fill('12.5');
  await press('Grant', dialog());
  await shows('$12.50', row);
  await press('Terms', row);
  await dialog().getByLabel('Monthly budget').fill('plenty');
  await press('Save');
  await shows('must be an amount in USD', dialog());
  await dialog().getByLabel('Monthly budget').fill('$10');
  await press('Save');
  await shows('of $10.00', row);
  expect(complaints.splice(0)).toEqual([expect.stringContaining('400')]);
});

it('says when a view cannot load, and tries again', async () => {
  await page.route('**/activity?*', (route) => route.abort(), { times: 1 });
  await go('Activity');
  await shows('Toolbooth cannot be reached');
  await press('Try again');
  await shows('web_search');
  complaints = [];
});

const settings = ['members', 'projects', 'apps', 'privacy', 'webhooks', 'audit-log'].map(
  (tab) => `settings/${tab}`,
);
const operator = ['organizations', 'revenue', 'providers', 'sources', 'plans', 'people', 'audit-log'].map(
  (tab) => `operator/${tab}`,
);

it.each([
  ['light', 1280],
  ['dark', 375],
])(
  'has no serious accessibility finding and fits the window, in %s at %d pixels',
  async (colorScheme, width) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    for (const path of [
      '',
      'activity',
      'tools',
      'tools/web_extract',
      'jobs',
      'keys',
      'provider-keys',
      'credits',
      'connect',
      ...settings,
      ...operator,
    ]) {
      await page.goto(`/${path}`);
      await expectAccessible();
      expect([
        path,
        await page.getByRole('alert').count(),
        await page.evaluate('document.documentElement.scrollWidth'),
      ]).toEqual([path, 0, width]);
    }
  },
  180_000,
);

it('is under 250 KB of compressed script, charts included', async () => {
  const scripts = readdirSync(new URL('../../../apps/console/dist/assets/', import.meta.url)).filter((name) =>
    name.endsWith('.js'),
  );
  const answers = await Promise.all(
    scripts.map((name) => fetch(`${toolbooth.url}/assets/${name}`, { headers: { 'accept-encoding': 'br' } })),
  );
  const bytes = answers.reduce((sum, { headers }) => sum + Number(headers.get('content-length')), 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(250_000);
});

it('shows the API reference with nothing from another host', async () => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto('/docs');
  await shows('Paid tools for AI agents');
  expect(complaints.splice(0).filter((complaint) => complaint.startsWith('Loaded'))).toEqual([]);
});
