import { setImmediate as nextTurn } from 'node:timers/promises';
import { Turnstile } from './turnstile.js';

function open() {
  const [turnstile, started, refused] = [new Turnstile(), [], []];
  const arrive = (credential, count) => {
    for (let index = 0; index < count; index++)
      turnstile.enter(credential, (refusal) => (refusal ? refused : started).push(`${credential} ${index}`));
  };
  return { turnstile, started, refused, arrive };
}

it('starts a request at once when there is no line', () => {
  const { arrive, started } = open();

  arrive('quiet', 1);

  expect(started).toEqual(['quiet 0']);
});

it('answers each request of a flood once and in order, refusing those past its line', async () => {
  const { arrive, started, refused } = open();

  arrive('loud', 6000);
  for (let turn = 0; turn < 130; turn++) await nextTurn();

  expect(started).toHaveLength(1016);
  expect([...started, ...refused]).toEqual(Array.from({ length: 6000 }, (_, index) => `loud ${index}`));
});

it('keeps no more than 10,000 refusals waiting', () => {
  const { arrive, refused } = open();

  arrive('loud', 16 + 1000 + 10_000 + 5);

  expect(refused).toHaveLength(5);
});

it('starts a quiet caller in the next turn, behind a dozen floods', async () => {
  const { arrive, started } = open();
  for (let flood = 0; flood < 12; flood++) arrive(`loud ${flood}`, 2000);

  arrive('quiet', 1);
  await nextTurn();

  expect(started).toContain('quiet 0');
});

it('makes one turn short after a new connection', async () => {
  const { turnstile, arrive, started } = open();
  arrive('loud', 100);

  turnstile.shortenNextTurn();

  await nextTurn();
  expect(started).toHaveLength(20);
  await nextTurn();
  expect(started).toHaveLength(36);
});
