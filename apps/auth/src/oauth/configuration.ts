import { type Configuration, errors, type KoaContextWithOIDC } from 'oidc-provider';
import { networkOf, type ThrottlesService } from '../common/throttles.service.js';
import { errorPage } from '../pages/error-page.filter.js';
import { type Page, renderPage } from '../pages/layout.js';
import type { InstallationKeys } from '../secrets/installation-keys.js';
import type { AuthSettings } from '../settings.js';
import { builtInClients, nameOfClient, normalizeClient } from './clients.js';
import { confirmCodePage, deviceConnectedPage, enterCodePage } from './device.pages.js';
import type { MetadataDocumentsService } from './metadata-documents.service.js';
import type { OauthStoreService } from './oauth-store.service.js';
import { resourceOf, SCOPE } from './resources.js';

const HOUR = 3600;
const NINETY_DAYS = 90 * 24 * HOUR;
const TEN_MINUTES = 600;

export const routes = {
  authorization: '/oauth/authorize',
  token: '/oauth/token',
  registration: '/oauth/register',
  revocation: '/oauth/revoke',
  jwks: '/oauth/jwks',
  device_authorization: '/oauth/device_authorization',
  code_verification: '/oauth/device',
};

interface Dependencies {
  settings: AuthSettings;
  keys: InstallationKeys;
  store: OauthStoreService;
  documents: MetadataDocumentsService;
  throttles: ThrottlesService;
}

function show(context: KoaContextWithOIDC, page: Page): void {
  context.type = 'html';
  context.body = renderPage(page);
}

/** Rewords the two refusals that people meet even when their app is correct. */
function explainRefusal(reason: string): string {
  if (reason === 'client is invalid')
    return 'This app is not registered here any more. Remove Toolbooth from it and add it again.';
  if (reason === 'client_id metadata document fetch failed')
    return "The app's description could not be fetched from its publisher. Try again. If this server has no internet, its operator can set TOOLBOOTH_OAUTH_METADATA_DOCUMENTS=false.";
  return `The app could not sign in: ${reason}. Go back to it and connect again.`;
}

/** The library's defaults are for OpenID Connect. These settings make it the OAuth server that MCP clients expect. */
export function configure(dependencies: Dependencies): Configuration {
  const { settings, keys, store, documents } = dependencies;
  return {
    routes,
    features: features(dependencies),
    adapter: (kind: string) => store.adapterFor(kind),
    jwks: { keys: [keys.signing] },
    cookies: { keys: [keys.cookies] },
    fetch: (url) => documents.fetch(new URL(url instanceof Request ? url.url : url)),

    clients: builtInClients(settings.TOOLBOOTH_PLATFORM_ID),
    // With `private_key_jwt` on offer, the library would refuse ChatGPT's token requests that carry no assertion.
    clientAuthMethods: ['none', 'client_secret_post', 'client_secret_basic'],
    clientDefaults: {
      grant_types: ['authorization_code', 'refresh_token'],
      id_token_signed_response_alg: 'ES256',
    },
    // The validator runs once for each property, so one that nobody sends gets it a look at every client.
    extraClientMetadata: {
      properties: ['urn:toolbooth:tidy'],
      validator: (_context, _key, _value, metadata) =>
        normalizeClient(metadata, settings.TOOLBOOTH_OAUTH_REDIRECT_SCHEMES),
    },
    clientBasedCORS: () => true,
    sectorIdentifierUriValidate: () => false,

    scopes: [SCOPE],
    responseTypes: ['code'],
    pkce: { required: () => true },
    issueRefreshToken: (_context, client) => client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    revokeGrantPolicy: () => true,
    ttl: {
      AuthorizationCode: 60,
      AccessToken: HOUR,
      RefreshToken: NINETY_DAYS,
      Interaction: TEN_MINUTES,
      DeviceCode: TEN_MINUTES,
      Session: HOUR,
    },

    interactions: { url: (_context, { uid }) => `/auth/consent/${uid}` },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    // Never an earlier grant: the person may be signing in again to choose another organization.
    loadExistingGrant: ({ oidc }) => {
      const grantId = oidc.result?.consent?.grantId;
      return grantId ? oidc.provider.Grant.find(grantId) : undefined;
    },
    renderError: (context, { error, error_description: reason = error }) =>
      show(context, errorPage(explainRefusal(reason))),
  };
}

function features({ settings, throttles }: Dependencies): Configuration['features'] {
  const { TOOLBOOTH_PUBLIC_URL: publicUrl } = settings;
  const off = { enabled: false };
  return {
    devInteractions: off,
    userinfo: off,
    rpInitiatedLogout: off,
    pushedAuthorizationRequests: off,
    dPoP: off,
    revocation: {
      enabled: true,
      allowedPolicy: (_context, client, token) => token.clientId === client.clientId,
    },
    registration: { enabled: true, issueRegistrationAccessToken: false },
    clientIdMetadataDocument: {
      enabled: settings.TOOLBOOTH_OAUTH_METADATA_DOCUMENTS,
      ack: 'draft-03',
      // Our own consent page looks a client up outside any request of the library's, just after one that counted.
      allowFetch: async (context?: KoaContextWithOIDC) =>
        !context || (await throttles.count('documentFetchesFromNetwork', networkOf(context.ip))).waitMs === 0,
    },
    resourceIndicators: {
      enabled: true,
      useGrantedResource: () => true,
      defaultResource: (_context, client) => resourceOf(client.clientId, publicUrl),
      getResourceServerInfo: (_context, resource, client) => {
        const expected = resourceOf(client.clientId, publicUrl);
        if (resource !== expected)
          throw new errors.InvalidTarget(`this client gets tokens only for ${expected}`);
        return { scope: SCOPE, audience: resource, accessTokenFormat: 'opaque' };
      },
    },
    deviceFlow: {
      enabled: true,
      deviceInfo: () => ({}),
      userCodeInputSource: (context, _form, _out, error) => show(context, enterCodePage(context, error)),
      userCodeConfirmSource: (context, _form, client, _device, userCode) =>
        show(context, confirmCodePage(context, nameOfClient(client), userCode)),
      successSource: (context) => show(context, deviceConnectedPage),
    },
  };
}
