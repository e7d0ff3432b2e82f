import { expect, it } from '@jest/globals';
import { findProblems } from './checker.js';

const entry = { id: 'gen-1', source: 'call1', organizationId: 'org', spenderId: 'key', charged: 8n };

function problemsWith({ call = {}, account = {}, entries = [entry], requests = 1, open_holds = 0 }) {
  return findProblems({
    seen: [{ name: 'call1', isJob: false, answer: { id: 'gen-1', charged: 8n }, wasLost: false, ...call }],
    requests: new Map([['call1', requests]]),
    entries,
    accounts: [{ organizationId: 'org', keyId: 'key', credited: 100n, used: 8n, held: 0n, ...account }],
    verification: { open_holds, problems: [] },
  });
}

it('finds nothing wrong with a billed result, or with one charge for a lost answer', () => {
  expect([problemsWith({}), problemsWith({ call: { answer: undefined, wasLost: true } })]).toEqual([[], []]);
});

it.each([
  ['call1 was charged twice', { entries: [entry, { ...entry, id: 'gen-2' }] }],
  ['call1 has a result without its record', { entries: [] }],
  ['call1 was charged another amount than it was told', { call: { answer: { id: 'gen-1', charged: 7n } } }],
  ['call1 was charged for an error', { call: { answer: undefined } }],
  ['call1 was charged though no provider saw it', { requests: 0 }],
  ['call1 was started twice', { call: { isJob: true }, requests: 2 }],
  ['org is overdrawn', { account: { credited: 7n } }],
  ['org passed a key’s limit', { account: { keyLimit: 7n } }],
  ['org still has credits held', { account: { held: 1n } }],
  ['1 holds are left', { open_holds: 1 }],
])('finds that %s', (problem, evidence) => {
  expect(problemsWith(evidence)).toContain(problem);
});
