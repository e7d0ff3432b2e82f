import { Inject, Injectable } from '@nestjs/common';
import {
  type ClientCredentialsAuth,
  consolePathOf,
  type Failure,
  IDENTITY_HEADER,
  ToolboothError,
  type ToolSourceInput,
} from '@toolbooth/contracts';
import { Egress } from '@toolbooth/egress';
import { type AttemptCaller, ProviderFailure } from '@toolbooth/providers';
import { SETTINGS } from '@toolbooth/service';
import { type AccessToken, OauthError, type SourceAccess, type Tokens } from '@toolbooth/tool-sources';
import type { ConfiguredProvider } from '../registry/configured-provider.js';
import type { RouterSettings } from '../settings.js';
import { type Account, Accounts, type Grant, NOBODY, type SourceRow } from './accounts.js';
import { grantsOf } from './grants-of.js';
import { IdentityTokens } from './identity-tokens.js';
import { isDue, Renewals } from './renewals.js';

interface Source {
  input: ToolSourceInput;
  row: SourceRow;
}

/** A source whose settings may not be stored yet, and then have no `row`. */
export interface SourceToRead {
  input: ToolSourceInput;
  row?: SourceRow;
}

/** Gives each request to a source its token and its signed identity. */
@Injectable()
export class SourceAccessService {
  constructor(
    @Inject(SETTINGS) private readonly settings: RouterSettings,
    private readonly accounts: Accounts,
    private readonly renewals: Renewals,
    private readonly identities: IdentityTokens,
    private readonly egress: Egress,
  ) {}

  forCalls(source: Source): SourceAccess {
    const { id, auth, forward_identity: forwardsIdentity } = source.input;
    return {
      ...(auth && {
        tokenFor: (caller, refused) => this.tokenFor(source, caller, refused).catch(failAttempt),
      }),
      ...(forwardsIdentity && { identityOf: (caller) => this.identities.of(id, caller).catch(failAttempt) }),
    };
  }

  /** Undefined for a source that answers everyone on one credential alike. */
  admissionTo(source: Source): ConfiguredProvider['admit'] {
    const { auth, forward_identity: forwardsIdentity } = source.input;
    if (auth?.type !== 'oauth' && !forwardsIdentity) return undefined;
    return async (caller) => {
      const account = auth?.type === 'oauth' ? await this.ownAccount(source, caller) : undefined;
      return JSON.stringify([account?.row.id, forwardsIdentity && caller.labels?.user]);
    };
  }

  /** The headers that a source's list is read with. For `oauth` they hold no token until an operator has connected. */
  async forReading({ input, row }: SourceToRead, renew = false): Promise<Record<string, string>> {
    const token = await this.tokenForReading({ input, row }, renew);
    return {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(input.forward_identity && { [IDENTITY_HEADER]: await this.identities.of(input.id) }),
    };
  }

  /** The console's page on which a person connects their account. */
  connectPageOf(sourceId: string, organizationId?: string): string {
    const home = organizationId === undefined ? '' : consolePathOf(organizationId);
    return `${this.settings.TOOLBOOTH_PUBLIC_URL}${home}/connections/${sourceId}`;
  }

  /** Each source has its own, so that one authorization server cannot pass for another. */
  redirectUriOf(sourceId: string): string {
    return `${this.connectPageOf(sourceId)}/callback`;
  }

  private async tokenForReading({ input, row }: SourceToRead, renew: boolean): Promise<string | undefined> {
    const { auth } = input;
    if (!auth) return undefined;
    const isClient = auth.type === 'client_credentials';
    if (!row)
      return isClient
        ? (await grantsOf(this.egress, input, grantOfClient(auth)).clientCredentials()).accessToken
        : undefined;
    const account = await (isClient ? this.clientAccount(row, auth) : this.accounts.thatReadsList(row));
    if (!account) return undefined;
    return (await this.tokensOf(input, account, renew ? account.grant.tokens?.accessToken : undefined))
      ?.accessToken;
  }

  private async tokenFor(
    source: Source,
    caller?: AttemptCaller,
    refused?: AccessToken,
  ): Promise<AccessToken> {
    const { input, row } = source;
    const account = await (input.auth?.type === 'client_credentials'
      ? this.clientAccount(row, input.auth)
      : this.ownAccount(source, caller));
    const tokens = await this.tokensOf(input, account, refused?.value);
    if (tokens) return { accountId: account.row.id, value: tokens.accessToken, issuedAt: tokens.issuedAt };
    throw account.row.userId === NOBODY
      ? settingsChanged()
      : ToolboothError.from(this.notConnected(input.id, caller));
  }

  private async tokensOf(
    input: ToolSourceInput,
    account: Account,
    refused?: string,
  ): Promise<Tokens | undefined> {
    const { tokens } = account.grant;
    const isGood = tokens && tokens.accessToken !== refused && !isDue(tokens);
    return isGood ? tokens : this.renewals.renew(input, account);
  }

  private async ownAccount({ row }: Source, caller: AttemptCaller | undefined): Promise<Account> {
    const account = caller?.personId === undefined ? null : await this.accounts.of(row, caller.personId);
    if (!account) throw ToolboothError.from(this.notConnected(row.id, caller));
    return account;
  }

  private async clientAccount(row: SourceRow, auth: ClientCredentialsAuth): Promise<Account> {
    const known = await this.accounts.of(row, NOBODY);
    if (known) return known;
    await this.accounts.addClient(row, grantOfClient(auth));
    const added = await this.accounts.read({
      sourceId: row.id,
      userId: NOBODY,
      authRevision: row.authRevision,
    });
    if (!added) throw settingsChanged();
    return added;
  }

  private notConnected(sourceId: string, caller: AttemptCaller | undefined): Failure {
    if (caller?.personId === undefined)
      return {
        code: 'connection_required',
        message: `${sourceId} acts on each person's own account, and no person is behind an API key or a workload's token. Call it from an app that you signed in to, after \`toolbooth login\`, or in the console.`,
      };
    const connectUrl = `${this.connectPageOf(sourceId, caller.spender.organizationId)}?for=${caller.personId}`;
    return {
      code: 'connection_required',
      message: `Connect your ${sourceId} account at ${connectUrl} and then call again.`,
      connectUrl,
    };
  }
}

function grantOfClient({ token_url: tokenUrl, scopes }: ClientCredentialsAuth): Grant {
  return { server: { tokenUrl, scope: scopes?.join(' ') } };
}

function settingsChanged(): OauthError {
  return new OauthError('Its settings have just changed. Try again.');
}

/** The source was not asked, so each of these says that nothing was done. */
function failAttempt(cause: unknown): never {
  if (cause instanceof ToolboothError && cause.code === 'connection_required')
    throw new ProviderFailure('connection_required', cause.message, { connectUrl: cause.details.connectUrl });
  if (cause instanceof OauthError) {
    const refusal = cause.code
      ? `: its authorization server answered ${cause.code}.`
      : ' just now. Try again.';
    throw new ProviderFailure('key_rejected', `No token could be had for it${refusal}`, {}, { cause });
  }
  throw new ProviderFailure(
    'request_refused',
    'Its credential could not be read just now. Try again.',
    {},
    { cause },
  );
}
