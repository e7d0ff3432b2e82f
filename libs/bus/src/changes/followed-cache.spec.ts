import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { FollowedCache } from './followed-cache.js';

let cache, hear;
const load = (key, topic) => cache.get(key, async () => ({ value: key, topics: [topic] }));
const cachedKeys = () => ['a', 'b'].filter((key) => cache.peek(key));

beforeEach(async () => {
  jest.useFakeTimers();
  jest.advanceTimersByTime(1);
  cache = new FollowedCache({ listen: (_feed, listener) => (hear = listener) }, { subject: 'changes' }, 10);
  hear({ after: 5, upTo: 5, topics: [] });
  await Promise.all([load('a', 'first'), load('b', 'second')]);
});
afterEach(() => jest.useRealTimers());

it('voids only what a change touches', () => {
  hear({ after: 5, upTo: 6, topics: ['first'] });
  expect(cachedKeys()).toEqual(['b']);
});

it('voids everything after a gap', () => {
  hear({ after: 6, upTo: 6, topics: [] });
  expect(cachedKeys()).toEqual([]);
});

it('trusts nothing after 1.5 s without a current heartbeat', () => {
  jest.advanceTimersByTime(1400);
  hear({ after: 4, upTo: 4, topics: [] });
  expect(cachedKeys()).toEqual(['a', 'b']);
  jest.advanceTimersByTime(200);
  expect(cachedKeys()).toEqual([]);
});

it('lets a value go after two minutes', () => {
  const listen = (seconds) => {
    for (let second = 0; second < seconds; second++) {
      jest.advanceTimersByTime(1000);
      hear({ after: 5, upTo: 5, topics: [] });
    }
  };
  listen(119);
  expect(cachedKeys()).toEqual(['a', 'b']);
  listen(2);
  expect(cachedKeys()).toEqual([]);
});

it('does not keep a value whose load a change overtook', async () => {
  const loading = load('c', 'third');
  hear({ after: 5, upTo: 6, topics: ['third'] });
  await loading;
  expect(cache.peek('c')).toBeUndefined();
});
