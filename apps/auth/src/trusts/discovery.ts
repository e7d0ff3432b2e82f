import { readFile } from 'node:fs/promises';
import { exchange, type OutboundResponse, trustedDispatcher } from '@toolbooth/egress';
import { decodeJwt, type JSONWebKeySet } from 'jose';
import { z } from 'zod';
import type { AuthSettings } from '../settings.js';

/** A caller may be waiting, and a gateway gives up after 4 s. */
const TIMEOUT_MS = 2500;
const MAX_DOCUMENT_BYTES = 1024 * 1024;

const metadata = z.object({ issuer: z.string(), jwks_uri: z.url({ protocol: /^https?$/ }) });
const keySet = z.object({ keys: z.array(z.looseObject({ kty: z.string() })) });

/** Fetches an issuer's public keys by OpenID Connect discovery. Its files are read each time, since they rotate. */
export async function fetchKeys(issuer: string, settings: AuthSettings): Promise<JSONWebKeySet> {
  const { TOOLBOOTH_ISSUER_CA_FILE: caFile } = settings;
  const dispatcher = trustedDispatcher(settings, caFile && (await readFile(caFile, 'utf8')));
  const limits = { deadline: Date.now() + TIMEOUT_MS, maxBytes: MAX_DOCUMENT_BYTES };
  const read = async <Document>(address: string, schema: z.ZodType<Document>): Promise<Document> => {
    const { origin, pathname, search } = new URL(address);
    const send = (headers = {}): Promise<OutboundResponse> =>
      exchange(dispatcher, { origin, path: pathname + search, method: 'GET', headers, ...limits });
    let response = await send();
    // Only when asked for it: a bucket that serves a cluster's keys refuses a credential that it does not know.
    const token = [401, 403].includes(response.status) && (await ownTokenFrom(issuer, settings));
    if (token) response = await send({ authorization: `Bearer ${token}` });
    if (response.status !== 200) throw new Error(`${pathname} answered with HTTP ${response.status}.`);
    const { data } = schema.safeParse(JSON.parse(response.body.toString()));
    if (data === undefined) throw new Error(`${pathname} is not the document that discovery expects.`);
    return data;
  };

  try {
    const found = await read(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, metadata);
    if (found.issuer !== issuer) throw new Error(`It calls itself ${found.issuer}. List it by that name.`);
    if (issuer.startsWith('https:') && !found.jwks_uri.startsWith('https:'))
      throw new Error('Its jwks_uri is not an https address.');
    return await read(found.jwks_uri, keySet);
  } finally {
    await dispatcher.destroy();
  }
}

async function ownTokenFrom(
  issuer: string,
  { TOOLBOOTH_ISSUER_TOKEN_FILE: file }: AuthSettings,
): Promise<string | undefined> {
  const token = file && (await readFile(file, 'utf8')).trim();
  return token && decodeJwt(token).iss === issuer ? token : undefined;
}
