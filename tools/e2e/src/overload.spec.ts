import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it } from '@jest/globals';
import { useToolbooth } from './test-support/use-toolbooth.js';

const toolbooth = useToolbooth();

/** Sends every request in one write, which is faster than any gateway can start them. */
async function flood(path, key, message, count) {
  const { hostname, port, host } = new URL(toolbooth.url);
  const body = JSON.stringify(message);
  const request = (connection) =>
    `POST ${path} HTTP/1.1\r\nhost: ${host}\r\nauthorization: Bearer ${key}\r\nconnection: ${connection}\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
  const socket = connect(Number(port), hostname);
  socket.write(request('keep-alive').repeat(count - 1) + request('close'));
  return (await text(socket)).split(/(?=HTTP\/1\.1 \d{3} )/);
}

const args = { query: 'q', max_results: 1 };

it.each([
  ['/v1/tools/web_search', { arguments: args }, '"usage"', '"code":"tools_unavailable"'],
  ['/v1/run/web_search', { input: args }, '"success":true', '"retryable":true'],
  [
    '/mcp',
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'web_search', arguments: args } },
    '"isError":false',
    '"error":{"code":503',
  ],
])(
  'refuses the excess of a flood on %s for free, and serves another tenant',
  async (path, message, ok, no) => {
    const [loud, quiet] = [
      await toolbooth.newOrganization({ credits: 1000 }),
      await toolbooth.newOrganization(),
    ];

    const [answers, calm] = await Promise.all([
      flood(path, loud.key, message, 2500),
      quiet.client.call('web_search', args),
    ]);

    const served = answers.filter((answer) => answer.includes(ok));
    const refused = answers.filter((answer) => answer.startsWith('HTTP/1.1 503'));
    expect([answers.length, calm.status]).toEqual([2500, 200]);
    expect(refused[0]).toContain('retry-after: 1');
    expect(refused[0]).toContain(no);
    expect(served.length).toBeGreaterThan(0);
    expect(toolbooth.sandbox.requests()).toHaveLength(served.length + 1);
    expect(await toolbooth.verifyLedger()).toMatchObject({ ok: true, open_holds: 0 });
  },
);
