import { describe, expect, it } from '@jest/globals';
import { eventually } from '@toolbooth/e2e';
import { STRIPE_WEBHOOK_SECRET } from '@toolbooth/testing';
import Stripe from 'stripe';
import { startOrdersService } from '../test-support/orders-service.js';
import { newTeam, open, stripe, toolbooth } from './test-support/harness.js';
import { go, loseAnswer, press, row, send, shows } from './test-support/steps.js';

describe('credits', () => {
  it('are bought once, and show as paid before Stripe’s event comes, with no raw id', async () => {
    const team = await newTeam({ credits: 0 });
    const page = await open('owner', `${team.home}/credits`);
    await press(page, 'Buy credits');
    await loseAnswer(page, '**/purchases');
    await send(page, { Amount: '20' });
    await shows(page, 'may or may not have been done');
    await send(page);
    await page.waitForURL(`${stripe.url}/**`);
    const purchases = await toolbooth.admin.data(`${team.api}/purchases`);
    expect(purchases).toMatchObject([{ amount: 20, checkout_url: page.url() }]);

    await page.goto(`${team.home}/credits`);
    await go(row(page, 'Pending'), 'Pay');
    await page.waitForURL(purchases[0].checkout_url);
    await page.goto(stripe.complete(purchases[0].id).success_url);
    await shows(row(page, 'Paid'), '$20.00');
    await shows(row(page, 'Through Stripe'), '$20.00');
    await shows(page.locator('.stats dd').first(), '$20.00');
    expect(await page.getByRole('link', { name: 'Pay' }).count()).toBe(0);
    expect(await page.locator('main').innerText()).not.toMatch(/pur_|Pending/);

    // A buyer who closed Stripe's page comes by the plain address, which does not poll.
    stripe.complete((await toolbooth.admin.data(`${team.api}/purchases`, { amount: 30 })).id);
    await page.goto(`${team.home}/credits`);
    await shows(page.locator('.stats dd').first(), '$50.00');

    await eventually(async () =>
      expect(await toolbooth.admin.data(`${team.api}/audit-log`)).toContainEqual(
        expect.objectContaining({ target_id: purchases[0].id }),
      ),
    );
    await page.goto(`${team.home}/settings/audit-log`);
    await shows(page, 'owner@example.com began to buy $20.00 of credits.');
    expect(await page.locator('main').innerText()).not.toContain('pur_');
  });

  it('arrive with Stripe’s event, whose signed bytes pass the gateway unchanged', async () => {
    const team = await newTeam({ roles: [], credits: 0 });
    const { id } = await toolbooth.admin.data(`${team.api}/purchases`, { amount: 20 });
    const event = {
      id: `evt_${id}`,
      object: 'event',
      type: 'checkout.session.completed',
      created: Math.floor(Date.now() / 1000),
      livemode: false,
      data: { object: stripe.complete(id) },
    };
    const payload = JSON.stringify(event, null, 2);
    const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret: STRIPE_WEBHOOK_SECRET });
    const headers = { 'content-type': 'application/json', 'stripe-signature': signature };
    const deliver = async (body) =>
      (await fetch(`${toolbooth.url}/v1/stripe/webhook`, { method: 'POST', headers, body })).status;
    const balance = async () => (await toolbooth.admin.data(`${team.api}/account`)).balance;

    expect([await deliver(JSON.stringify(event)), await balance()]).toEqual([400, 0]);
    expect([await deliver(payload), await balance()]).toEqual([200, 20]);
  });

  it('are not needed for a tool that costs nothing', async () => {
    const team = await newTeam({ credits: 0 });
    const orders = await startOrdersService();
    await orders.addTo(toolbooth, {
      id: 'desk',
      organizations: [team.organizationId],
      prices: { list: 0 },
    });
    const page = await open('owner', `${team.home}/tools/desk_list`);
    await press(page, 'Run');
    await shows(page, 'Served by');
    await page.goto(`${team.home}/tools/desk_place`);
    await press(page, 'Run');
    await shows(page.getByRole('alert'), 'credits');
    expect(orders.received).toMatchObject([{ method: 'GET' }]);
    await toolbooth.admin.delete('/v1/admin/tool-sources/desk');
    await orders.close();
  });
});
