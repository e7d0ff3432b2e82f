import { answer } from '../test-support/replay.js';
import { checkScenarios } from '../test-support/scenarios.js';
import { googleTranslate } from './index.js';

const error = (status: number, message: string) => [answer(status, { error: { message } })];

checkScenarios(googleTranslate, {
  'translates as text, and bills by the code point': {
    input: { text: 'a & 🌊', target: 'de' },
    sent: [{ query: { key: 'test-key' }, body: { q: ['a & 🌊'], format: 'text' } }],
    cost: '0.0001',
  },
  'leaves entities in the translation alone': {
    replies: [{ data: { translations: [{ translatedText: '&amp;' }] } }],
    result: { translated_text: '&amp;' },
  },
  'asks nothing when the languages are the same': {
    input: { text: 'Tide', source: 'en', target: 'en' },
    sent: [],
    result: { translated_text: 'Tide' },
    cost: '0',
  },
  'does not blame the key for a bad pair': {
    replies: error(400, 'Bad language pair: xx|yy'),
    ends: 'request_refused',
  },
  'takes any other 403 for a key problem': {
    replies: error(403, 'Billing is disabled'),
    ends: 'key_rejected',
  },
});
