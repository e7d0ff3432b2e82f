import { Injectable } from '@nestjs/common';
import {
  changeRules,
  type createChildKey,
  type InputOf,
  noRules,
  type OutputOf,
  ToolboothError,
} from '@toolbooth/contracts';
import { Batcher } from '@toolbooth/service';
import type { Prisma as Generated } from '../generated/client.js';
import { refusalOfQuota } from '../quotas.js';
import { RuleNamesService } from '../rules/rule-names.service.js';
import { hashOf, SecretsService } from '../secrets/secrets.service.js';
import { Prisma } from '../storage/prisma.js';
import { newId } from '../storage/rows.js';
import { fromNow } from '../time.js';
import { countLiveChildren, deleteExpiredChildren, lockParents } from './child-keys.repository.js';

const DEFAULT_TTL_SECONDS = 3600;
/** A key can make us keep thousands of children, so each one's rules are small. */
const MAX_RULES_CHARS = 8000;

type NewChild = Generated.ChildKeyCreateManyInput & { expiresAt: Date };

/** Makes child keys. They are written in batches, on one connection, so that a burst leaves the others free. */
@Injectable()
export class ChildKeysService {
  private readonly writes = new Batcher<NewChild, NewChild>({
    write: (children) => this.insert(children),
    maxItems: 500,
    maxWaiting: 10_000,
  });

  constructor(
    private readonly prisma: Prisma,
    private readonly secrets: SecretsService,
    private readonly ruleNames: RuleNamesService,
  ) {}

  async create({ caller, input }: InputOf<typeof createChildKey>): Promise<OutputOf<typeof createChildKey>> {
    const rules = changeRules(noRules, input);
    if (JSON.stringify(rules).length > MAX_RULES_CHARS)
      throw new ToolboothError(
        'invalid_request',
        `A child key’s rules can have at most ${MAX_RULES_CHARS} characters as JSON. Put long lists on its parent.`,
      );
    await this.ruleNames.requireKnown(caller.organizationId, input);
    const key = this.secrets.generate('childKey');
    const { id, expiresAt } = await this.writes.add({
      id: newId('child'),
      parentId: caller.id,
      secretHash: hashOf(key),
      limitNanoUsd: input.limit,
      includeByok: input.include_byok ?? false,
      rules,
      endUser: input.user,
      tags: [...new Set(input.tags)],
      expiresAt: fromNow((input.ttl_seconds ?? DEFAULT_TTL_SECONDS) * 1000),
    });
    return { id, key, expires_at: expiresAt.toISOString() };
  }

  private insert(children: NewChild[]): Promise<(NewChild | ToolboothError)[]> {
    const parentIds = [...new Set(children.map(({ parentId }) => parentId))];
    return this.prisma.$transaction(async (transaction) => {
      await lockParents(transaction, parentIds);
      await deleteExpiredChildren(transaction, parentIds);
      const counts = await countLiveChildren(transaction, parentIds);
      const parents = await transaction.apiKey.findMany({
        where: { id: { in: parentIds }, revokedAt: null },
        select: { id: true, expiresAt: true },
      });
      const endByParent = new Map(parents.map(({ id, expiresAt }) => [id, expiresAt?.getTime() ?? Infinity]));

      const outcomes = children.map((child) => {
        const [parentEndsAt, count = 0] = [endByParent.get(child.parentId), counts.get(child.parentId)];
        if (parentEndsAt === undefined)
          return new ToolboothError('api_key_revoked', 'This API key was revoked.');
        counts.set(child.parentId, count + 1);
        const expiresAt = new Date(Math.min(child.expiresAt.getTime(), parentEndsAt));
        return refusalOfQuota('live child keys', count) ?? { ...child, expiresAt };
      });
      const data = outcomes.filter((outcome): outcome is NewChild => !(outcome instanceof Error));
      await transaction.childKey.createMany({ data });
      return outcomes;
    });
  }
}
