import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Failure, InputOf, SourceAuth, ToolSourceInput, updateToolSource } from '@toolbooth/contracts';
import type { OauthSource } from '@toolbooth/tool-sources';
import type { PrismaTransaction } from '../prisma.js';
import { addressOf, unmasked } from './source-record.js';

type Problem = Required<Pick<Failure, 'param' | 'message'>>;

export function oauthSourceOf(input: ToolSourceInput): OauthSource | undefined {
  const { type, auth } = input;
  return auth?.type === 'oauth' ? { ...addressOf(input), type, auth } : undefined;
}

/** What is wrong between `auth` and the other settings. */
export function problemOfAuth({ type, auth, headers, key_header }: ToolSourceInput): Problem | undefined {
  const problem = (param: string, words: string): Problem => ({ param, message: `${param} ${words}` });
  if (!auth) return undefined;
  if (headers?.authorization)
    return problem('headers', 'cannot have Authorization beside `auth`, which sets that header.');
  if (auth.type === 'client_credentials')
    return auth.client_secret
      ? undefined
      : problem('auth.client_secret', 'is required for a new client or address.');
  if (key_header)
    return problem('key_header', 'cannot be set with `oauth`, where each person brings their own account.');
  if (auth.client_secret && !auth.client_id)
    return problem('auth.client_id', 'is required with a client_secret.');
  // A discovered address comes from the source, which can change it at any time.
  if (auth.client_secret && !auth.token_url)
    return problem('auth.token_url', 'is required with a client_secret, which is sent only there.');
  const missing =
    type === 'openapi' &&
    (['client_id', 'authorization_url', 'token_url'] as const).find((field) => !auth[field]);
  return missing
    ? problem(`auth.${missing}`, 'is required, since only an MCP server can be asked for it.')
    : undefined;
}

/** `auth` after a PATCH. A secret that the call leaves out stays only with the client and origins that it was given for. */
export function changedAuth(
  was: ToolSourceInput['auth'],
  given: InputOf<typeof updateToolSource>['input']['auth'],
  hasMoved: boolean,
): ToolSourceInput['auth'] {
  if (given === null) return null;
  if (given === undefined) {
    if (!was || !hasMoved) return was;
    return was.type === 'oauth' ? { ...was, client_secret: null } : null;
  }
  const auth = { ...given };
  if (auth.token_url) auth.token_url = unmasked(auth.token_url, was?.token_url);
  if (was?.type === 'oauth' && auth.type === 'oauth' && auth.authorization_url)
    auth.authorization_url = unmasked(auth.authorization_url, was.authorization_url);

  const isSameClient =
    was?.client_id === auth.client_id && originOf(was?.token_url) === originOf(auth.token_url);
  if (auth.client_secret === undefined && isSameClient && !hasMoved) auth.client_secret = was?.client_secret;
  // `problemOfAuth` refuses a client that is left with no secret.
  return auth as SourceAuth;
}

/** Whether tokens that were given under one `auth` are wrong for the other. People stay connected through a new secret. */
export function endsGrants(was: ToolSourceInput['auth'], now: ToolSourceInput['auth']): boolean {
  const grantedUnder = (auth: typeof was): unknown =>
    auth?.type === 'oauth'
      ? [auth.client_id ?? null, originOf(auth.authorization_url), auth.token_url ?? null]
      : auth && [auth.client_id, auth.client_secret, auth.token_url, auth.scopes ?? []];
  return !isDeepStrictEqual(grantedUnder(was) ?? null, grantedUnder(now) ?? null);
}

/** The new revision also voids tokens that are on their way into the table. */
export async function dropGrants(transaction: PrismaTransaction, sourceId: string): Promise<void> {
  await transaction.toolSource.updateMany({ where: { id: sourceId }, data: { authRevision: randomUUID() } });
  await transaction.connection.deleteMany({ where: { sourceId } });
  await transaction.pendingAuthorization.deleteMany({ where: { sourceId } });
}

function originOf(address: string | null | undefined): string | undefined {
  return address ? new URL(address).origin : undefined;
}
