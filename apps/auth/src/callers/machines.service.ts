import { Inject, Injectable } from '@nestjs/common';
import { API_KEY_PREFIX, type Person, type ResolvedCaller, ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { projectsVisibleTo } from '../projects/project-access.js';
import { hashOf, SecretsService } from '../secrets/secrets.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { standingOf, withMaker } from '../tokens/token-standing.js';
import { chooseTrust } from '../trusts/choose-trust.js';
import { patternsMatching } from '../trusts/subjects.js';
import { WorkloadTokensService } from '../trusts/workload-tokens.service.js';
import { batchedLookup } from './batched-lookup.js';
import { LastUseService } from './last-use.service.js';
import { childKeyExpired, resolveKeySpender, resolveTrustSpender, withProject } from './spender.js';

/** Resolves the credentials that programs hold: API keys and their children, management tokens, and trusted JWTs. */
@Injectable()
export class MachinesService {
  private readonly keys = batchedLookup((where) => this.prisma.apiKey.findMany({ where, ...withProject }));
  private readonly children = batchedLookup((where) =>
    this.prisma.childKey.findMany({ where, include: { parent: withProject } }),
  );

  constructor(
    private readonly prisma: Prisma,
    private readonly secrets: SecretsService,
    private readonly workloads: WorkloadTokensService,
    private readonly lastUse: LastUseService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async resolveKey(secret: string): Promise<ResolvedCaller> {
    if (this.secrets.hasValidSignature('childKey', secret)) {
      const child = await this.children.add(hashOf(secret));
      // Its signature is ours, so it expired and was deleted.
      if (!child) throw childKeyExpired();
      this.lastUse.note('api_keys', child.parent);
      return resolveKeySpender(child.parent, child);
    }
    const key = this.secrets.hasValidSignature('apiKey', secret) && (await this.keys.add(hashOf(secret)));
    if (!key)
      throw new ToolboothError(
        'invalid_api_key',
        `This API key is not valid. Copy the whole key, which starts with ${API_KEY_PREFIX}, or create a new one.`,
      );
    this.lastUse.note('api_keys', key);
    return resolveKeySpender(key);
  }

  async resolveManagementToken(secret: string, audience: 'rest' | 'mcp'): Promise<ResolvedCaller> {
    if (audience === 'mcp') throw invalidToken('calls no tool. Use an API key here.');
    if (!this.secrets.hasValidSignature('managementToken', secret))
      throw invalidToken('is not valid. Copy the whole token, or create a new one.');
    const where = { secretHash: hashOf(secret) };
    const token = await this.prisma.managementToken.findUnique({ where, include: withMaker });
    const standing = token && standingOf(token, this.settings.TOOLBOOTH_OPERATORS);
    if (standing?.status === 'expired') throw invalidToken('has expired. Create a new one.');
    if (!token || standing?.status !== 'active')
      throw invalidToken('was revoked, or its maker no longer has access. Create a new one.');
    this.lastUse.note('management_tokens', token);

    const { id, name: label, organizationId, userId: makerId } = token;
    const roleByOrganization = { [organizationId]: standing.role };
    const caller: Person = {
      kind: 'person',
      id,
      label,
      token: { makerId },
      isOperator: false,
      roleByOrganization,
    };
    const hidden = await this.prisma.project.findMany({
      where: { organizationId, NOT: projectsVisibleTo(caller, organizationId) },
      select: { id: true },
    });
    return {
      caller: { ...caller, hiddenProjectIds: hidden.map((project) => project.id) },
      topics: [id, makerId ?? id, organizationId],
      expiresAt: token.expiresAt?.getTime() ?? null,
    };
  }

  async resolveWorkload(token: string): Promise<ResolvedCaller> {
    const workload = await this.workloads.verify(token);
    const { issuer, subject, expiresAt } = workload;
    const where = { issuer, subject: { in: patternsMatching(subject) } };
    const trust = chooseTrust(workload, await this.prisma.trust.findMany({ where, ...withProject }));
    this.lastUse.note('trusts', trust);
    return resolveTrustSpender(trust, subject, expiresAt);
  }
}

function invalidToken(reason: string): ToolboothError {
  return new ToolboothError('invalid_token', `This management token ${reason}`);
}
