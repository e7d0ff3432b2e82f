import type { IncomingMessage, ServerResponse } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import { LOG, type Logger, SETTINGS } from '@toolbooth/service';
import type { FastifyReply, FastifyRequest } from 'fastify';
import Provider, { type Client, type KoaContextWithOIDC } from 'oidc-provider';
import { type Throttle, networkOf, ThrottlesService } from '../common/throttles.service.js';
import { InstallationKeys } from '../secrets/installation-keys.js';
import { hashOf, isSameSecret, SecretsService } from '../secrets/secrets.service.js';
import type { AuthSettings } from '../settings.js';
import { configure, routes } from './configuration.js';
import { MetadataDocumentsService } from './metadata-documents.service.js';
import { OauthStoreService } from './oauth-store.service.js';
import { SCOPE, normalizeParameters } from './resources.js';

const POLL_INTERVAL_SECONDS = 5;

/** The endpoints at which a stranger can make us store something, or guess at a code. */
const throttleOfPath: Partial<Record<string, Throttle>> = {
  [routes.registration]: 'registrationsFromNetwork',
  [routes.authorization]: 'authorizationsFromNetwork',
  [routes.device_authorization]: 'authorizationsFromNetwork',
  [routes.code_verification]: 'deviceCodesFromNetwork',
};

/** `oidc-provider`, and what MCP clients need that it has no setting for. */
@Injectable()
export class AuthorizationServerService {
  readonly provider: Provider;
  private readonly publicUrl: URL;
  private readonly answer: (request: IncomingMessage, response: ServerResponse) => Promise<void>;

  constructor(
    private readonly throttles: ThrottlesService,
    keys: InstallationKeys,
    store: OauthStoreService,
    documents: MetadataDocumentsService,
    secrets: SecretsService,
    @Inject(SETTINGS) settings: AuthSettings,
    @Inject(LOG) log: Logger,
  ) {
    const issuer = settings.TOOLBOOTH_PUBLIC_URL;
    this.publicUrl = new URL(issuer);
    this.provider = new Provider(issuer, configure({ settings, keys, store, documents, throttles }));
    this.provider.proxy = true;
    adaptModels(this.provider, secrets, issuer);

    const logFailure = (error: Error): void => log.error({ err: error }, 'An OAuth request failed');
    this.provider.on('server_error', (_context, error) => logFailure(error));
    this.provider.onerror = logFailure;
    this.provider.use(async (context, next) => {
      if (await this.rejectIfThrottled(context as KoaContextWithOIDC)) return;
      await next();
      await this.amendResponse(context as KoaContextWithOIDC);
    });
    this.answer = this.provider.callback();
  }

  /** The library builds its URLs from these headers, so they say what we know and not what a caller claims. */
  handle(request: FastifyRequest, reply: FastifyReply): void {
    Object.assign(request.raw.headers, {
      'x-forwarded-for': request.ip,
      'x-forwarded-host': this.publicUrl.host,
      'x-forwarded-proto': this.publicUrl.protocol.slice(0, -1),
    });
    void this.answer(request.raw, reply.raw);
  }

  private async rejectIfThrottled(context: KoaContextWithOIDC): Promise<boolean> {
    // The library's router ignores case and a trailing slash.
    const throttle = throttleOfPath[context.path.toLowerCase().replace(/\/$/, '')];
    const { waitMs } = throttle ? await this.throttles.count(throttle, networkOf(context.ip)) : { waitMs: 0 };
    if (waitMs === 0) return false;
    context.status = 429;
    context.set('retry-after', String(Math.ceil(waitMs / 1000)));
    context.body = {
      error: 'temporarily_unavailable',
      error_description: 'Too many requests. Try again in a few minutes.',
    };
    return true;
  }

  private async amendResponse(context: KoaContextWithOIDC): Promise<void> {
    const { route, params } = (context as Partial<KoaContextWithOIDC>).oidc ?? {};
    const body = context.body as Record<string, unknown>;
    if (route === 'discovery' && context.status === 200) body.scopes_supported = [SCOPE];
    if (route === 'device_authorization' && context.status === 200) body.interval = POLL_INTERVAL_SECONDS;
    if (route === 'token' && body.error === 'authorization_pending') {
      const { waitMs } = await this.throttles.count('pollsOfDevice', params?.device_code as string);
      if (waitMs > 0) context.body = { error: 'slow_down', error_description: 'Poll less often.' };
    }
  }
}

/** Each provider has classes of its own, so these changes reach no other in the process. */
function adaptModels(provider: Provider, secrets: SecretsService, publicUrl: string): void {
  // The library notes a token's format when it makes the id.
  Object.assign(provider.AccessToken.prototype, {
    generateTokenId(this: { format?: string }) {
      this.format = 'opaque';
      return secrets.generate('accessToken');
    },
  });

  provider.Client.prototype.compareClientSecret = function (this: Client, given: string) {
    return isSameSecret(hashOf(given), this.clientSecret ?? '');
  };

  // No hook runs between reading a request's parameters and judging them, except this assignment.
  const parametersOf = new WeakMap<object, Record<string, unknown>>();
  Object.defineProperty(provider.OIDCContext.prototype, 'params', {
    get(this: object) {
      return parametersOf.get(this);
    },
    set(this: { route: string }, parameters: Record<string, unknown>) {
      normalizeParameters(parameters, this.route, publicUrl);
      parametersOf.set(this, parameters);
    },
  });
}
