import { hash } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { eraseOrganization, erasePerson, type InputOf, ToolboothError } from '@toolbooth/contracts';
import { ChangeFeed, Erasers } from '@toolbooth/database';
import { deleteInChunks } from '@toolbooth/service';
import { audit } from '../audit/audit-log.js';
import { userIdOf } from '../callers/access.js';
import type { Organization } from '../generated/client.js';
import { deleteChildrenOfEndUser } from '../keys/child-keys.repository.js';
import { withdrawAccess } from '../members/memberships.js';
import { findOrganization, lockOrganization } from '../organizations/organizations.repository.js';
import { hashOf } from '../secrets/secrets.service.js';
import { Prisma } from '../storage/prisma.js';
import { containing, found } from '../storage/rows.js';
import {
  eraseActor,
  ERASED,
  eraseLogOf,
  eraseMentionsOfPerson,
  eraseMentionsOfSlug,
} from './audit-erasure.repository.js';
import { ErasurePassesService, type ErasureResponse } from './erasure-passes.service.js';

/** Each takes up to 2,000 tokens with it. */
const APPS_PER_STATEMENT = 200;

/**
 * Deletes an organization or a person here, in the transaction that tells the other services to. What can be too
 * much for one transaction goes first, in steps that are safe to repeat.
 */
@Injectable()
export class ErasureService implements OnModuleInit {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: ChangeFeed,
    private readonly passes: ErasurePassesService,
    private readonly erasers: Erasers,
  ) {}

  /** The audit log keeps who did what and when, by id. Other services' entries can arrive late, so each pass does this. */
  onModuleInit(): void {
    this.erasers.on('organization', ({ organizationId }) => eraseLogOf(this.prisma, organizationId));
    this.erasers.on('person', ({ userId }) => eraseActor(this.prisma, userId));
  }

  async eraseOrganization(request: InputOf<typeof eraseOrganization>): Promise<ErasureResponse> {
    const { organization_id: organizationId } = request.input;
    const where = { organizationId };
    const { slug } = requireSuspended(await findOrganization(this.prisma, organizationId));
    // The operator's own entries, such as a source's grant, can name it.
    if (slug) await eraseMentionsOfSlug(this.prisma, slug);
    await deleteAppsAndChildKeys(this.prisma, where);
    await this.prisma.commitChange(organizationId, async (transaction) => {
      requireSuspended(await lockOrganization(transaction, organizationId));
      const members = await transaction.membership.findMany({ where, select: { userId: true } });
      await transaction.apiKey.deleteMany({ where });
      await transaction.invitation.deleteMany({ where });
      await transaction.membership.deleteMany({ where });
      await transaction.project.deleteMany({ where });
      await transaction.organization.delete({ where: { id: organizationId } });
      await audit(transaction, eraseOrganization, request, {});
      await this.passes.add(transaction, organizationId, 'organization', where);
      await this.changes.record(
        transaction,
        members.map(({ userId }) => userId),
      );
    });
    return this.passes.begin(organizationId, 'organization');
  }

  async erasePerson(request: InputOf<typeof erasePerson>): Promise<ErasureResponse> {
    const { user_id: userId } = request.input;
    if (userId === userIdOf(request.caller))
      throw new ToolboothError('conflict', 'You cannot erase yourself. Ask another operator.');
    const where = { userId };
    const { email } = found(
      await this.prisma.user.findUnique({ where: { id: userId } }),
      'person',
      'user_id',
    );
    await eraseMentionsOfPerson(this.prisma, userId, email);
    await deleteAppsAndChildKeys(this.prisma, where);
    await this.prisma.commitChange(userId, async (transaction) => {
      await transaction.oauthRecord.deleteMany({
        where: { appId: null, payload: containing(JSON.stringify(email)) },
      });
      await withdrawAccess(transaction, userId);
      await transaction.childKey.deleteMany({ where: { parent: where } });
      await transaction.apiKey.updateMany({ where, data: { userId: null, name: ERASED } });
      await transaction.invitation.deleteMany({ where: { email } });
      await deleteChildrenOfEndUser(transaction, email);
      await transaction.membership.deleteMany({ where });
      await transaction.session.deleteMany({ where });
      await transaction.passwordLink.deleteMany({ where });
      await transaction.user.delete({ where: { id: userId } });
      await audit(transaction, erasePerson, request, {});
      await this.passes.add(transaction, userId, 'person', {
        userId,
        emailHash: hash('sha256', email.toLowerCase()),
      });
    });
    return this.passes.begin(userId, 'person');
  }
}

function requireSuspended(organization: Organization): Organization {
  if (organization.suspended) return organization;
  throw new ToolboothError('conflict', 'Suspend this organization first. An erasure cannot be undone.');
}

/** A client's registration holds its name, so one that no other app uses goes too. */
async function deleteAppsAndChildKeys(
  { childKey, connectedApp, oauthRecord }: Prisma,
  where: { organizationId: string } | { userId: string },
): Promise<void> {
  await deleteInChunks((limit) => childKey.deleteMany({ where: { parent: where }, limit }));
  for (;;) {
    const apps = await connectedApp.findMany({
      where,
      select: { id: true, clientId: true },
      take: APPS_PER_STATEMENT,
    });
    if (apps.length === 0) return;
    const ids = apps.map(({ id }) => id);
    const unused = new Set(apps.map(({ clientId }) => clientId));
    const inUse = await connectedApp.groupBy({
      by: 'clientId',
      where: { clientId: { in: [...unused] }, id: { notIn: ids } },
    });
    for (const { clientId } of inUse) unused.delete(clientId);
    await oauthRecord.deleteMany({ where: { kind: 'Client', idHash: { in: [...unused].map(hashOf) } } });
    await connectedApp.deleteMany({ where: { id: { in: ids } } });
  }
}
