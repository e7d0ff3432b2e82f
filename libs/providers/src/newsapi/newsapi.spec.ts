import { checkScenarios } from '../test-support/scenarios.js';
import { newsapi } from './index.js';

const article = (title: string | null, url: string) => ({ title, url });

checkScenarios(newsapi, {
  'searches for the keyword as a phrase': {
    input: { keyword: 'salt AND "pepper"' },
    sent: [{ query: { q: '"salt AND pepper"', sortBy: 'publishedAt' } }],
    result: { timeline: [] },
    cost: '0.0018',
  },
  'drops withdrawn and untitled articles': {
    replies: [
      {
        status: 'ok',
        articles: [
          article('[Removed]', 'https://removed.com'),
          article(null, 'https://example.com/a'),
          article('Tides', 'https://example.com/b'),
        ],
      },
    ],
    result: { articles: [{ title: 'Tides' }] },
  },
  'goes by the code, whatever the status': {
    replies: [{ status: 'error', code: 'apiKeyExhausted' }],
    ends: 'quota_spent',
  },
});
