import { expect, it } from '@jest/globals';
import { outcomeUnknown } from '@toolbooth/bus';
import { HoldsClient } from './holds-client.js';

const earlier = { outcome: 'repeat', generationId: 'gen-1', ending: null };
const call = {
  request: { spender: { id: 'key_1', rules: [{ level: 'key' }] }, idempotency: { key: 'first' } },
  state: {},
  tool: { descriptor: { job: null } },
};

function losingAnswers(count) {
  const sent = [];
  const request = async (_operation, message) => {
    if (sent.push(message) <= count) throw outcomeUnknown();
    return earlier;
  };
  return { holds: new HoldsClient(undefined, { request }), sent };
}

const questions = [
  ['a hold', (holds) => holds.place(call, { mode: 'free' }, Date.now())],
  ['an earlier call', (holds) => holds.findEarlierCall(call)],
];

it.each(questions)('asks again for %s whose answer was lost, and sends no rules', async (_name, ask) => {
  const { holds, sent } = losingAnswers(1);
  expect(await ask(holds)).toEqual(earlier);
  expect(sent.map(({ spender }) => spender)).toEqual([{ id: 'key_1' }, { id: 'key_1' }]);
});

it.each(questions)('says that nothing ran when no answer about %s comes', async (_name, ask) => {
  await expect(ask(losingAnswers(Infinity).holds)).rejects.toMatchObject({ code: 'tools_unavailable' });
});
