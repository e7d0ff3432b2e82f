import { hash, randomBytes } from 'node:crypto';
import type { Visitor } from './visitor.js';

type Fields = Record<string, string>;

/** The answer of an OAuth endpoint, whichever fields it has. */
export type OauthAnswer = { status: number } & Partial<
  Record<
    'access_token' | 'refresh_token' | 'client_id' | 'client_secret' | 'error' | 'error_description',
    string
  >
>;

export const LOOPBACK_CALLBACK = 'http://127.0.0.1/callback';

async function answerOf(response: Response): Promise<OauthAnswer> {
  return { status: response.status, ...(JSON.parse((await response.text()) || '{}') as object) };
}

/** An OAuth client that sends exactly what a test tells it to. */
export class OauthApp {
  private readonly verifier = randomBytes(32).toString('base64url');

  constructor(
    readonly origin: string,
    readonly clientId: string,
    readonly redirectUri = LOOPBACK_CALLBACK,
  ) {}

  static async sendRegistration(origin: string, metadata: object = {}): Promise<OauthAnswer> {
    const defaults = {
      client_name: 'Test app',
      redirect_uris: [LOOPBACK_CALLBACK],
      token_endpoint_auth_method: 'none',
    };
    const body = JSON.stringify({ ...defaults, ...metadata });
    return answerOf(
      await fetch(`${origin}/oauth/register`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      }),
    );
  }

  static async register(origin: string, metadata?: object, redirectUri?: string): Promise<OauthApp> {
    const { client_id: clientId, error_description: reason } = await OauthApp.sendRegistration(
      origin,
      metadata,
    );
    if (!clientId) throw new Error(`Registration failed: ${String(reason)}`);
    return new OauthApp(origin, clientId, redirectUri);
  }

  authorizationUrl(changes: Fields = {}): string {
    const query = new URLSearchParams({
      client_id: this.clientId,
      redirect_uri: this.redirectUri,
      response_type: 'code',
      state: 'as-sent',
      code_challenge: hash('sha256', this.verifier, 'base64url'),
      code_challenge_method: 'S256',
      ...changes,
    });
    return `${this.origin}/oauth/authorize?${query.toString()}`;
  }

  /** Has a signed-in visitor consent, and gives the code. */
  async authorize(visitor: Visitor, choices: Fields = {}, request: Fields = {}): Promise<string> {
    const consent = await visitor.open(this.authorizationUrl(request));
    const { url, text } = await visitor.submit(consent, { decision: 'allow', ...choices });
    const code = url.searchParams.get('code');
    if (!code) throw new Error(`No code at ${url.href}: ${text}`);
    return code;
  }

  redeem(code: string, changes: Fields = {}): Promise<OauthAnswer> {
    const proof = { code, redirect_uri: this.redirectUri, code_verifier: this.verifier };
    return this.post('token', { grant_type: 'authorization_code', ...proof, ...changes });
  }

  async connect(visitor: Visitor, choices?: Fields): Promise<OauthAnswer> {
    return this.redeem(await this.authorize(visitor, choices));
  }

  refresh(token = '', changes: Fields = {}): Promise<OauthAnswer> {
    return this.post('token', { grant_type: 'refresh_token', refresh_token: token, ...changes });
  }

  async post(
    endpoint: 'token' | 'revoke' | 'device_authorization',
    fields: Fields = {},
  ): Promise<OauthAnswer> {
    const body = new URLSearchParams({ client_id: this.clientId, ...fields });
    return answerOf(await fetch(`${this.origin}/oauth/${endpoint}`, { method: 'POST', body }));
  }
}
