import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { listen } from './http-listener.js';

const REQUEST = 'GET / HTTP/1.1\r\nhost: replica\r\n\r\n';

const serve = () => listen((_request, response) => response.end('ok'), 0, '127.0.0.1');
const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const lastLineOf = async (socket) => (await text(socket).catch(({ code }) => code)).split('\n').at(-1);

it('answers the connections that the kernel had accepted when it began to drain', async () => {
  const listener = await serve();
  const sockets = Array.from({ length: 20 }, () => connect(listener.port, '127.0.0.1'));
  for (const socket of sockets) socket.write(REQUEST);
  await new Promise((resolve) => process.nextTick(resolve));

  const [answers] = await Promise.all([Promise.all(sockets.map(lastLineOf)), listener.drain()]);
  expect(answers).toEqual(Array(20).fill('ok'));
});

it('answers a request that came on an idle connection while it was too busy to read', async () => {
  const listener = await serve();
  const socket = connect(listener.port, '127.0.0.1');
  socket.write(REQUEST);
  await once(socket, 'data');

  const drained = listener.drain();
  await sleep(50);
  await new Promise(setImmediate);
  socket.write(REQUEST);
  block(400);
  expect(await lastLineOf(socket)).toBe('ok');
  await drained;
});
