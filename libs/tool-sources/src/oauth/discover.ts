import type * as Sdk from '@modelcontextprotocol/client';
import type { OauthAuth } from '@toolbooth/contracts';
import type { Egress, Fetch } from '@toolbooth/egress';
import { type SourceAddress, toText } from '../listing.js';
import { maskAddress, Redactor } from '../secrets.js';
import type { AuthorizationServer, OauthClient } from './grants.js';
import { OauthError, oauthFetch } from './oauth-fetch.js';

const MAX_QUOTE_LENGTH = 300;

export interface OauthSource extends SourceAddress {
  type: 'mcp' | 'openapi';
  auth: OauthAuth;
}

/** What the operator wrote, and for the rest what an MCP server publishes, found as the MCP specification says. */
export async function findAuthorizationServer(
  egress: Egress,
  source: OauthSource,
): Promise<AuthorizationServer> {
  const { auth, url } = source;
  const { authorization_url: authorizationUrl, token_url: tokenUrl } = auth;
  const written = {
    scope: auth.scopes?.join(' '),
    resource: source.type === 'mcp' ? resourceOf(url) : undefined,
  };
  if (authorizationUrl && tokenUrl && auth.client_id) return { ...written, authorizationUrl, tokenUrl };

  const server = await asking(egress, source, async (sdk, fetchFn) => {
    const challenge = sdk.extractWWWAuthenticateParams(await requestWithoutToken(fetchFn, source));
    const { resourceMetadataUrl } = challenge;
    const found = await sdk.discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn });
    const { authorizationServerMetadata: metadata, resourceMetadata } = found;
    if (!metadata)
      throw new OauthError(
        'It names no authorization server. Set authorization_url, token_url and client_id.',
      );
    const resource = resourceMetadata?.resource;
    if (resource && !sdk.checkResourceAllowed({ requestedResource: url, configuredResource: resource }))
      throw new OauthError(`It asks for tokens that are meant for ${resource}.`);

    const scopes = (written.scope ?? challenge.scope)?.split(' ') ?? resourceMetadata?.scopes_supported ?? [];
    const offline =
      scopes.length > 0 && metadata.scopes_supported?.includes('offline_access') ? ['offline_access'] : [];
    const revocationUrl = 'revocation_endpoint' in metadata ? metadata.revocation_endpoint : undefined;
    const checked = (address: string): string => checkedEndpoint(address, url);
    return {
      issuer: metadata.issuer,
      sendsIssuer: metadata.authorization_response_iss_parameter_supported === true,
      authorizationUrl: authorizationUrl ?? checked(metadata.authorization_endpoint),
      tokenUrl: tokenUrl ?? checked(metadata.token_endpoint),
      revocationUrl: typeof revocationUrl === 'string' && !tokenUrl ? checked(revocationUrl) : undefined,
      registrationUrl: metadata.registration_endpoint && checked(metadata.registration_endpoint),
      takesPublicClients: metadata.token_endpoint_auth_methods_supported?.includes('none'),
      resource: resource ?? written.resource,
      scope: [...new Set([...scopes, ...offline])].join(' '),
    };
  });
  if (auth.client_id || server.registrationUrl) return server;
  throw new OauthError(
    'Its authorization server registers no clients by itself. Register one, and set client_id.',
  );
}

export function registerClient(
  egress: Egress,
  source: OauthSource,
  { issuer = '', registrationUrl, takesPublicClients, scope }: AuthorizationServer,
  redirectUri: string,
): Promise<OauthClient> {
  return asking(egress, source, async (sdk, fetchFn) => {
    const { protocol, host } = new URL(redirectUri);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Its successor needs an https address that the server can reach, which a private installation lacks.
    const client = await sdk.registerClient(issuer, {
      metadata: { registration_endpoint: registrationUrl } as Sdk.AuthorizationServerMetadata,
      clientMetadata: {
        client_name: `Toolbooth at ${host}`,
        application_type: protocol === 'https:' ? 'web' : 'native',
        redirect_uris: [redirectUri],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: takesPublicClients ? 'none' : 'client_secret_basic',
      },
      scope: scope === '' ? undefined : scope,
      fetchFn,
    });
    return { id: client.client_id, secret: client.client_secret };
  });
}

async function asking<Result>(
  egress: Egress,
  { url, headers, auth }: OauthSource,
  work: (sdk: typeof Sdk, fetch: Fetch) => Promise<Result>,
): Promise<Result> {
  try {
    const fetch = oauthFetch(egress, [url, auth.authorization_url, auth.token_url]);
    // Loaded on first use: most installations have no such source.
    return await work(await import('@modelcontextprotocol/client'), fetch);
  } catch (error) {
    const words = Redactor.forErrors([url], headers).text((error as Error).message);
    throw new OauthError(toText(words, MAX_QUOTE_LENGTH));
  }
}

/** Its refusal can say where the metadata is, and which scopes to ask for. */
function requestWithoutToken(fetch: Fetch, { url, headers }: OauthSource): Promise<Response> {
  return fetch(url, {
    method: 'POST',
    headers: {
      ...headers,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  });
}

/** It is shown to every person who connects, so it leaves out whatever may be a secret. */
function resourceOf(url: string): string {
  const { origin, pathname } = new URL(url);
  const address = origin + pathname;
  return maskAddress(address) === address ? address : origin;
}

/** Only a source that the operator reaches over plain HTTP may name such an endpoint. */
function checkedEndpoint(address: string, sourceUrl: string): string {
  const { protocol } = new URL(address);
  if (protocol === 'https:' || protocol === new URL(sourceUrl).protocol) return address;
  throw new OauthError(`Its authorization server names ${address}, which is not an https address.`);
}
