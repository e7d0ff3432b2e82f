import { checkScenarios } from '../test-support/scenarios.js';
import { serpapi } from './index.js';

checkScenarios(serpapi, {
  'tracks one term over twelve months': {
    input: { keyword: 'salt, pepper', dateRange: '1-y' },
    sent: [{ query: { q: 'salt pepper', date: 'today 12-m', tz: '0' } }],
    result: { articles: [] },
    note: /one term/,
    cost: '0.025',
  },
  'takes too little volume for an empty timeline': {
    input: { keyword: 'nothing' },
    result: { timeline: [] },
  },
  'finds an error behind HTTP 200': { replies: [{ error: 'Something broke' }], ends: 'provider_error' },
  'sends no keyword over 100 characters': {
    input: { keyword: 'a'.repeat(101) },
    sent: [],
    ends: 'request_refused',
  },
});
