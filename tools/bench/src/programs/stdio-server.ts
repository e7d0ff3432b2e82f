import { createInterface } from 'node:readline';
import { searcher } from './search.js';

// The server behind mcp-proxy. It uses no SDK, so that the proxy is what is measured.

const search = searcher(process.argv[2] ?? '');

async function resultOf(
  method: string,
  params: { protocolVersion: string; arguments: { query: string } },
): Promise<object | undefined> {
  if (method === 'initialize')
    return {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'search', version: '1' },
    };
  if (method === 'tools/call')
    return {
      content: [{ type: 'text', text: JSON.stringify(await search(params.arguments.query)) }],
      isError: false,
    };
  return undefined;
}

createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line) as {
    id?: number;
    method: string;
    params: Parameters<typeof resultOf>[1];
  };
  if (id === undefined) return;
  void resultOf(method, params).then((result) =>
    process.stdout.write(
      `${JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'Unknown method' } }) })}\n`,
    ),
  );
});
