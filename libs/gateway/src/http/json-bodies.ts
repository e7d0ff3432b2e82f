import { finished } from 'node:stream/promises';
import {
  mayHoldExactNumber,
  nestsDeeperThan,
  parseExactJson,
  roundNumbers,
  ToolboothError,
} from '@toolbooth/contracts';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';

export const MAX_BODY_BYTES = 2 * 1024 * 1024;
const MAX_NESTING = 64;
/** Where a tool's arguments are, in any style of call. Only their numbers keep every digit. */
const ARGUMENT_FIELDS = ['arguments', 'input'];
const DISCARD_TIMEOUT_MS = 5000;

const utf8 = new TextDecoder();

/** Reads every body as JSON, since curl and many agents send it under another content type, or none. */
export function readBodiesAsJson(http: FastifyInstance): void {
  http.removeAllContentTypeParsers();
  // Naming the usual type lets Fastify find the parser without a search.
  for (const type of ['application/json', '*']) {
    http.addContentTypeParser<Buffer>(type, { parseAs: 'buffer' }, (_request, bytes, done) => {
      let body: unknown;
      try {
        body = parseBody(bytes);
      } catch (error) {
        return done(error as Error);
      }
      done(null, body);
    });
  }
}

/**
 * Discards the rest of an oversized body before the 413 is sent. Closing a socket that has unread bytes resets it,
 * and a client or proxy that is still writing then loses the answer.
 */
export function discardOversizedBodies(http: FastifyInstance): void {
  http.addHook('onError', async ({ raw }, _reply, error) => {
    if (error.statusCode !== 413) return;
    // A sender that is too slow, or has gone, is answered all the same.
    await finished(raw.resume(), { signal: AbortSignal.timeout(DISCARD_TIMEOUT_MS) }).catch(() => undefined);
  });
}

function parseBody(bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined;
  let body: unknown;
  try {
    const json = utf8.decode(bytes);
    body = mayHoldExactNumber(json) ? roundNumbers(parseExactJson(json), ARGUMENT_FIELDS) : JSON.parse(json);
  } catch (error) {
    throw new ToolboothError('invalid_json', `The body is not valid JSON: ${(error as Error).message}`);
  }
  if (nestsDeeperThan(MAX_NESTING, body))
    throw new ToolboothError('invalid_request', `The body is nested more than ${MAX_NESTING} levels deep.`);
  return body;
}

export const jsonObject = z.record(z.string(), z.unknown());

export const JSON_TYPE = 'application/json; charset=utf-8';

/** Adds a member that is already JSON to a serialized, non-empty object, so that a result is never parsed. */
export function withMember(objectJson: string, name: string, memberJson: string | undefined): string {
  return memberJson === undefined ? objectJson : `${objectJson.slice(0, -1)},"${name}":${memberJson}}`;
}
