import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { Egress } from '@toolbooth/egress';
import { McpSessions, toProvider } from '../index.js';

export const egress = new Egress({ TOOLBOOTH_EGRESS_ALLOW: [] });
afterAll(() => egress.close());

/** A loopback server that records its requests. A test sets `answer`. */
export function useServer() {
  const service = { url: '', received: [], answer: undefined };
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const received = {
      method: request.method,
      url: request.url,
      headers: request.headers,
      bytes,
      body: bytes.toString(),
    };
    service.received.push(received);
    await service.answer(received, response);
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    service.url = `http://127.0.0.1:${server.address().port}`;
  });
  beforeEach(() => {
    service.received = [];
    service.answer = (_request, response) => response.writeHead(204).end();
  });
  afterAll(() => {
    server.close();
    server.closeAllConnections();
  });
  return service;
}

export function sendJson(response, body, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

export function memoryStore() {
  const sessions = new Map();
  return {
    get: async (key) => sessions.get(key),
    add: async (key, session) => sessions.get(key) ?? sessions.set(key, session).get(key),
    delete: async (key, { id }, unusedSince) =>
      !unusedSince && sessions.get(key)?.id === id && sessions.delete(key),
  };
}

/** Calls a listing's tools as one replica of the router does. */
export function callerOf(listing, address, store = memoryStore(), through = egress) {
  const tools = listing.tools.map((found) => ({ name: found.name, found, priceNanoUsd: 1n }));
  const source = { id: 'own', baseUrl: null, headers: {}, keyHeader: null, ...address, tools };
  const { adapters } = toProvider(source, new McpSessions(store)).provider;
  return async (name, args = {}, context = {}) => {
    const adapter = adapters.find(({ tool }) => tool.name === name);
    const { raw } = await adapter.run(adapter.tool.input.parse(args), {
      egress: through,
      deadline: Date.now() + 30_000,
      tenant: 'first',
      ...context,
    });
    return raw;
  };
}

export const failureOf = (call) =>
  call.then(
    () => undefined,
    ({ kind, message, details }) => ({ kind, message, words: details.toolMessage }),
  );
