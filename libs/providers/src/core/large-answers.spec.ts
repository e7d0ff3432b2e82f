import { setImmediate as nextTurn } from 'node:timers/promises';
import { LargeAnswers } from './large-answers.js';

const [SMALL, LARGE] = [3000, 3_000_000];
const inAMinute = () => Date.now() + 60_000;

/** Three large answers that arrive together, and the order in which they may be read. */
function arrive(answers) {
  const read = [];
  const turns = [0, 1, 2].map((index) => answers.turnOf(LARGE, inAMinute()).then(() => read.push(index)));
  return { read, allRead: Promise.all(turns) };
}

it('holds no large answer back when there are no small ones', async () => {
  const { read } = arrive(new LargeAnswers());

  await nextTurn();

  expect(read).toEqual([0, 1, 2]);
});

it('reads large answers one at a time beside small ones, which never wait', async () => {
  const answers = new LargeAnswers();
  answers.turnOf(SMALL, inAMinute());

  const { read, allRead } = arrive(answers);

  expect(answers.turnOf(SMALL, inAMinute())).toBeUndefined();
  for (let step = 0; step < 100; step++) await Promise.resolve();
  expect(read).toEqual([0]);
  await allRead;
  expect(read).toEqual([0, 1, 2]);
});

it('lets an answer pass the others when its call has no time left', async () => {
  const answers = new LargeAnswers();
  answers.turnOf(SMALL, inAMinute());
  const { read, allRead } = arrive(answers);

  await answers.turnOf(LARGE, Date.now());

  expect(read).not.toContain(2);
  await allRead;
});
