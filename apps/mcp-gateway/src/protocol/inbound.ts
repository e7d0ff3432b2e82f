import type { IncomingHttpHeaders } from 'node:http';
import {
  classifyInboundRequest,
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type MessageClassification,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import { Rejection } from '../errors/rejection.js';

const BATCHING_REVISION = '2025-03-26';
/** The newest first: it is the one offered to a client that asks for a revision we do not serve. */
export const legacyRevisions = ['2025-11-25', '2025-06-18', BATCHING_REVISION];
export const modernRevisions = ['2026-07-28'];

const MAX_BATCH_SIZE = 50;
const HEADER_MISMATCH = -32020;

/** The parameter that a modern request repeats in its `Mcp-Name` header. */
const namingParameter = new Map([
  ['tools/call', 'name'],
  ['resources/read', 'uri'],
  ['prompts/get', 'name'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

interface Inbound {
  classification: MessageClassification;
  /** Notifications and responses need no answer from a server that keeps no state, and are left out. */
  requests: JSONRPCRequest[];
  isBatch: boolean;
}

/** Chooses a POST's era, and makes the checks that the SDK's classifier leaves to the route. */
export function readInbound(headers: IncomingHttpHeaders, body: unknown): Inbound {
  const [version, method, name] = ['mcp-protocol-version', 'mcp-method', 'mcp-name'].map((header) =>
    headers[header]?.toString(),
  );
  const outcome = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: version,
    mcpMethodHeader: method,
    mcpNameHeader: name,
    body: body ?? null,
  });
  if (outcome.kind === 'reject') throw new Rejection(outcome.httpStatus, outcome);

  const requests = ([body].flat() as JSONRPCMessage[]).filter(
    (message) => 'method' in message && 'id' in message,
  );
  if (outcome.kind === 'modern') {
    checkRevision(outcome.classification.revision, modernRevisions);
    for (const request of requests) checkModernHeaders(request, { version, method, name });
    return { classification: outcome.classification, requests, isBatch: false };
  }
  // `initialize` negotiates in its body, whatever the header says.
  if (outcome.reason !== 'initialize') checkRevision(version, legacyRevisions);
  if (Array.isArray(body)) checkBatch(requests, body.length, version);
  return { classification: { era: 'legacy' }, requests, isBatch: Array.isArray(body) };
}

function checkRevision(requested: string | undefined, served: string[]): void {
  if (requested === undefined || served.includes(requested)) return;
  const supported = served === modernRevisions ? served : [...modernRevisions, ...served];
  throw new Rejection(400, new UnsupportedProtocolVersionError({ supported, requested }));
}

function checkModernHeaders(
  request: JSONRPCRequest,
  given: Partial<Record<'version' | 'method' | 'name', string>>,
): void {
  const mismatch = (message: string): Rejection => new Rejection(400, { code: HEADER_MISMATCH, message });
  if (given.version === undefined) throw mismatch('The MCP-Protocol-Version header is missing.');
  if (given.method === undefined) throw mismatch('The Mcp-Method header is missing.');
  const parameter = namingParameter.get(request.method);
  const expected = parameter === undefined ? undefined : request.params?.[parameter];
  if (typeof expected === 'string' && decodeName(given.name) !== expected)
    throw mismatch(`The Mcp-Name header must equal params.${parameter ?? ''}.`);
}

function decodeName(header: string | undefined): string | undefined {
  const encoded = header === undefined ? undefined : /^=\?base64\?(.*)\?=$/.exec(header)?.[1];
  return encoded === undefined ? header : Buffer.from(encoded, 'base64').toString();
}

function checkBatch(requests: JSONRPCRequest[], length: number, version = BATCHING_REVISION): void {
  const invalid = (message: string): Rejection => new Rejection(400, { code: INVALID_REQUEST, message });
  if (version !== BATCHING_REVISION)
    throw invalid(`Only revision ${BATCHING_REVISION} has batches. Send one message.`);
  if (length > MAX_BATCH_SIZE) throw invalid(`A batch may hold at most ${MAX_BATCH_SIZE} messages.`);
  if (requests.some(({ method }) => method === 'initialize'))
    throw invalid('initialize may not be part of a batch.');
}
