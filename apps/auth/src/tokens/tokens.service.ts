import { Inject, Injectable } from '@nestjs/common';
import {
  createToken,
  type InputOf,
  type listTokens,
  type OutputOf,
  type Page,
  revokeToken,
  ToolboothError,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { audit } from '../audit/audit-log.js';
import { actsAs, managedBy, userIdOf } from '../callers/access.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { requireBelowQuota } from '../quotas.js';
import { hashOf, hintOf, SecretsService } from '../secrets/secrets.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { found, newestFirst, newId, toPage } from '../storage/rows.js';
import { standingOf, type TokenWithMaker, withMaker as include } from './token-standing.js';

export type TokenResponse = OutputOf<typeof revokeToken>;

/** Management tokens. */
@Injectable()
export class TokensService {
  constructor(
    private readonly prisma: Prisma,
    private readonly secrets: SecretsService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async create(request: InputOf<typeof createToken>): Promise<OutputOf<typeof createToken>> {
    const { caller, input } = request;
    const { organization_id: organizationId, name, role } = input;
    if (!actsAs(caller, role, organizationId))
      throw new ToolboothError('forbidden', 'A token’s role can be at most your own.', { param: 'role' });
    const expiresAt = input.expires_at ? new Date(input.expires_at) : null;
    if (expiresAt && expiresAt <= new Date())
      throw new ToolboothError('invalid_request', 'expires_at must be in the future.', {
        param: 'expires_at',
      });
    const secret = this.secrets.generate('managementToken');
    const data = {
      ...{ id: newId('tok'), organizationId, userId: userIdOf(caller), name, role, expiresAt },
      secretHash: hashOf(secret),
      hint: hintOf('managementToken', secret),
    };
    return this.prisma.$transaction(async (transaction) => {
      await lockOrganization(transaction, organizationId);
      requireBelowQuota(
        'management tokens',
        await transaction.managementToken.count({ where: { organizationId } }),
      );
      await audit(transaction, createToken, request, { targetId: data.id, targetName: name });
      return {
        ...this.toResponse(await transaction.managementToken.create({ data, include })),
        token: secret,
      };
    });
  }

  async list({ caller, input }: InputOf<typeof listTokens>): Promise<Page<TokenResponse>> {
    const where = managedBy(caller, input.organization_id);
    const tokens = await this.prisma.managementToken.findMany({ ...newestFirst(input, where), include });
    return toPage(input, tokens.map(this.toResponse));
  }

  revoke(request: InputOf<typeof revokeToken>): Promise<TokenResponse> {
    const { caller, input } = request;
    const where = { id: input.token_id, ...managedBy(caller, input.organization_id) };
    return this.prisma.commitChange(where.id, async (transaction) => {
      const token = found(await transaction.managementToken.findFirst({ where, include }), 'token');
      await transaction.managementToken.deleteMany({ where });
      await audit(transaction, revokeToken, request, { targetName: token.name });
      return { ...this.toResponse(token), status: 'revoked' as const };
    });
  }

  private readonly toResponse = (token: TokenWithMaker): TokenResponse => ({
    id: token.id,
    name: token.name,
    hint: token.hint,
    ...standingOf(token, this.settings.TOOLBOOTH_OPERATORS),
    expires_at: token.expiresAt?.toISOString() ?? null,
    created_by: token.user?.email ?? null,
    created_at: token.createdAt.toISOString(),
    last_used_at: token.lastUsedAt?.toISOString() ?? null,
  });
}
