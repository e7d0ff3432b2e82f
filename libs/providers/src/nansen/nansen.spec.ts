import { expect } from '@jest/globals';
import { answer } from '../test-support/replay.js';
import { checkScenarios } from '../test-support/scenarios.js';
import { nansen } from './index.js';

const token = (chain: string, market_cap: number) => ({
  symbol: 'ETH',
  chain,
  address: '0x1',
  price: 2,
  market_cap,
  rank: 625,
});

checkScenarios(nansen, {
  'finds the token and then its supply, and leaves out what it lacks': {
    sent: [{ path: '/api/v1/search/general' }, { path: '/api/v1/tgm/token-information' }],
    result: { circulating_supply: expect.any(Number), rank: null, percent_change_24h: null },
    cost: '0.01',
  },
  'takes the largest copy, even when its supply is refused': {
    replies: [{ tokens: [token('base', 1), token('ethereum', 9)] }, answer(422)],
    result: { market_cap_usd: 9, circulating_supply: null },
    note: /on ethereum/,
  },
  'ends the call on an unknown symbol': {
    input: { asset_type: 'crypto', symbol: 'MISSING' },
    ends: 'target_missing',
  },
  'takes its offer to pay by the call for a missing key': { replies: [answer(402)], ends: 'key_rejected' },
});
