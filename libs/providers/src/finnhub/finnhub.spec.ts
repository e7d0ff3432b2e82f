import { answer } from '../test-support/replay.js';
import { checkScenarios } from '../test-support/scenarios.js';
import { finnhub } from './index.js';

checkScenarios(finnhub, {
  'joins the quote and the profile': {
    sent: Array(2).fill({ query: { symbol: 'AAPL' }, headers: { 'x-finnhub-token': 'test-key' } }),
    result: { profile: { ticker: 'AAPL' } },
    cost: '0.002',
  },
  'takes a quote of zeros for an unknown symbol': {
    input: { asset_type: 'stock', symbol: 'MISSING' },
    ends: 'target_missing',
  },
  'quotes a fund, which has no profile': {
    replies: [{ c: 10 }],
    result: { quote: { price: 10 }, profile: { name: null } },
    note: /no company profile/,
  },
  'does not blame the key for a symbol outside the plan': { replies: [answer(403)], ends: 'request_refused' },
  'finds an error behind HTTP 200': { replies: [{ error: 'Something broke' }], ends: 'provider_error' },
});
