import { expect, it } from '@jest/globals';
import { findProblems } from './checker.js';

const entry = {
  id: 'gen-1',
  source: 'call1',
  organizationId: 'org',
  spenderId: 'key',
  charged: 8n,
  calledAt: 50,
};
const failed = (hasIdempotencyKey, ...tries) => ({
  call: { answer: undefined, hasIdempotencyKey, tries: tries.map(([sentAt, code]) => ({ sentAt, code })) },
});

function problemsWith({ call = {}, account = {}, entries = [entry], requests = 1, open_holds = 0 }) {
  return findProblems({
    seen: [
      {
        name: 'call1',
        isJob: false,
        answer: { id: 'gen-1', charged: 8n },
        hasIdempotencyKey: false,
        tries: [],
        ...call,
      },
    ],
    requests: new Map([['call1', requests]]),
    entries,
    accounts: [{ organizationId: 'org', keyId: 'key', credited: 100n, used: 8n, held: 0n, ...account }],
    verification: { open_holds, problems: [] },
  }).map((problem) => problem.split('\n')[0]);
}

it.each([
  ['a billed result', {}],
  ['one charge for a lost answer', failed(false, [0, 'outcome_unknown'])],
  [
    'a lost request that ran after its repeat was refused',
    failed(true, [0, 'lost'], [40, 'key_limit_exceeded']),
  ],
])('finds nothing wrong with %s', (_case, evidence) => {
  expect(problemsWith(evidence)).toEqual([]);
});

it.each([
  ['call1 was charged twice', { entries: [entry, { ...entry, id: 'gen-2' }] }],
  ['call1 has a result without its record', { entries: [] }],
  ['call1 was charged another amount than it was told', { call: { answer: { id: 'gen-1', charged: 7n } } }],
  ['call1 was charged for an error', failed(false, [0, 'tools_unavailable'])],
  ['call1 was charged for an error', failed(true, [0, 'tools_unavailable'], [40, 'key_limit_exceeded'])],
  ['call1 was charged for an error', failed(true, [0, 'lost'], [60, 'key_limit_exceeded'])],
  ['call1 was charged for an error', failed(true, [0, 'lost'], [40, 'lost'])],
  ['call1 was charged though no provider saw it', { requests: 0 }],
  ['call1 was started twice', { call: { isJob: true }, requests: 2 }],
  ['org is overdrawn', { account: { credited: 7n } }],
  ['org passed a key’s limit', { account: { keyLimit: 7n } }],
  ['org still has credits held', { account: { held: 1n } }],
  ['1 holds are left', { open_holds: 1 }],
])('finds that %s', (problem, evidence) => {
  expect(problemsWith(evidence)).toContain(problem);
});
