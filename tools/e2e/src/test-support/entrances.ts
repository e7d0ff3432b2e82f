import {
  Client as ClientV2,
  StreamableHTTPClientTransport as TransportV2,
} from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export function rpc(client, method, params = {}, { path = '/mcp', headers = {} } = {}) {
  return client.post(path, { jsonrpc: '2.0', id: 1, method, params }, headers);
}

export async function mcpCall(client, name, args, options = {}) {
  return (await rpc(client, 'tools/call', { name, arguments: args, _meta: options.meta }, options)).body
    .result;
}

const runStyleNames = { markdown: 'content', source_url: 'url', warnings: 'notes' };
const waiting = { prefer: 'wait=30' };

/** The same call through each entrance, with its answer in one shape. */
export const entrances = {
  async tools(client, tool, args, provider) {
    const { body } = await client.call(tool, args, { provider }, waiting);
    return { result: body.result, usage: body.usage, servedBy: body.served_by, error: body.error?.message };
  },
  async run(client, tool, args, provider) {
    const { body } = await client.post(
      `/v1/run/${tool.replaceAll('_', '-')}`,
      { input: args, provider },
      waiting,
    );
    const rename = ([name, value]) => [tool === 'web_scrape' ? (runStyleNames[name] ?? name) : name, value];
    const result = body.data && Object.fromEntries(Object.entries(body.data).map(rename));
    return { result, usage: body.meta.usage, servedBy: body.meta.provider, error: body.error?.message };
  },
  async mcp(client, tool, args, provider) {
    const { isError, content, structuredContent, _meta } = await mcpCall(client, tool, args, {
      meta: { 'com.toolbooth/provider': provider },
    });
    const { usage, served_by } = _meta['com.toolbooth/generation'];
    return isError ? { error: content[0].text } : { result: structuredContent, usage, servedBy: served_by };
  },
};

const info = { name: 'Test client', version: '1.0.0' };

/** The official clients, not yet connected. */
export const officialClients = {
  v1: (url, options) => ({ client: new ClientV1(info), transport: new TransportV1(new URL(url), options) }),
  'v2 on 2025-11-25': (url, options) => ({
    client: new ClientV2(info),
    transport: new TransportV2(new URL(url), options),
  }),
  'v2 on 2026-07-28': (url, options, clientOptions) => ({
    client: new ClientV2(info, { versionNegotiation: { mode: 'auto' }, ...clientOptions }),
    transport: new TransportV2(new URL(url), options),
  }),
};

export async function connectWithKey(kind, { url, token }, clientOptions) {
  const { client, transport } = officialClients[kind](
    `${url}/mcp`,
    { requestInit: { headers: { authorization: `Bearer ${token}` } } },
    clientOptions,
  );
  await client.connect(transport);
  return client;
}
