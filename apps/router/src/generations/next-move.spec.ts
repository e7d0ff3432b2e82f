import { expect, it } from '@jest/globals';
import * as catalog from '@toolbooth/catalog';
import { usd } from '@toolbooth/contracts';
import * as fc from 'fast-check';
import { capsOf, nextMove } from './next-move.js';
import { newTrail } from './trail.js';

function route(id, priceNanoUsd, more = {}) {
  return {
    id,
    offer: { provider: { id } },
    key: 'k',
    byok: false,
    priceNanoUsd,
    leastNanoUsd: priceNanoUsd,
    ...more,
  };
}

const searchCaps = { capNanoUsd: usd('0.05'), lowestNanoUsd: usd('0.005'), mayBeLowered: true };
const holding = (cap, more = {}) => ({
  ...newTrail(),
  loweredCapNanoUsd: usd(cap),
  hold: { step: 1, byok: false, capNanoUsd: usd(cap), ...more },
});

it('raises the lowest cap to what the cheapest route needs', () => {
  const { funding } = nextMove(
    [route('dear', usd('0.02')), route('cheap', usd('0.008'))],
    searchCaps,
    newTrail(),
  );
  expect(funding).toEqual({ mode: 'credits', capNanoUsd: usd('0.05'), lowestCapNanoUsd: usd('0.008') });
});

it('takes both caps from the routes for a tool that has none', () => {
  const routes = [route('dear', usd('0.016')), route('cheap', usd('0.002'))];
  const fundingOf = (tool) => nextMove(routes, capsOf(tool, {}), newTrail()).funding;
  expect(fundingOf(catalog.trendTracking)).toMatchObject({
    capNanoUsd: usd('0.016'),
    lowestCapNanoUsd: usd('0.002'),
  });
  expect(fundingOf(catalog.webResearch)).toMatchObject({
    capNanoUsd: usd('0.016'),
    lowestCapNanoUsd: usd('0.016'),
  });
});

it('passes over a route that a lowered cap leaves out, and asks for more only when no other is left', () => {
  const routes = [route('dear', usd('0.008')), route('cheap', usd('0.001'))];
  const trail = holding('0.006');
  expect(nextMove(routes, searchCaps, trail)).toMatchObject({ kind: 'attempt', route: { id: 'cheap' } });
  trail.spent.push('cheap');
  expect(nextMove(routes, searchCaps, trail)).toMatchObject({
    kind: 'hold',
    funding: { lowestCapNanoUsd: usd('0.008') },
  });
});

it("keeps only keyless routes once the organization's loss budget is spent", () => {
  const routes = [route('paid', usd('0.001')), route('keyless', usd('0.001'), { key: undefined })];
  expect(nextMove(routes, searchCaps, holding('0.05', { lossBudgetSpent: true })).route.id).toBe('keyless');
});

it('always ends, tries each route at most once, and never tries one beyond its hold', () => {
  const amount = fc.bigInt({ min: 0n, max: usd('0.07') });
  const routes = fc.array(fc.record({ price: amount, byok: fc.boolean() }), { maxLength: 6 });
  const property = fc.property(routes, amount, (offers, balance) => {
    const all = offers.map(({ price, byok }, index) => route(`r${index}`, price, { byok }));
    const trail = newTrail();
    for (let moves = 0; moves <= 3 * all.length; moves++) {
      const move = nextMove(all, searchCaps, trail);
      if (move.kind === 'give up') return true;
      if (move.kind === 'attempt') {
        expect(trail.spent).not.toContain(move.route.id);
        expect(trail.hold.byok).toBe(move.route.byok);
        expect(move.route.leastNanoUsd).toBeLessThanOrEqual(trail.hold.capNanoUsd);
        trail.spent.push(move.route.id);
      } else if (move.funding.mode === 'byok') {
        trail.hold = { byok: true, capNanoUsd: move.funding.capNanoUsd };
      } else if (move.funding.lowestCapNanoUsd <= balance) {
        trail.hold = { byok: false, capNanoUsd: balance < usd('0.05') ? balance : usd('0.05') };
        trail.loweredCapNanoUsd = balance < usd('0.05') ? balance : null;
      } else {
        trail.spent.push(...move.routes.map(({ id }) => id));
      }
    }
    return false;
  });
  fc.assert(property, { seed: 20270101, numRuns: 500 });
});
