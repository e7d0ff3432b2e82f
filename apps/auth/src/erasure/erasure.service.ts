import { hash } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { eraseOrganization, erasePerson, type InputOf, ToolboothError } from '@toolbooth/contracts';
import { ChangeFeed, Erasers } from '@toolbooth/database';
import { audit } from '../audit/audit-log.js';
import { userIdOf } from '../callers/access.js';
import { deleteChildrenOfEndUser } from '../keys/child-keys.repository.js';
import { withdrawAccess } from '../members/memberships.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { hashOf } from '../secrets/secrets.service.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { containing, found } from '../storage/rows.js';
import { ErasurePassesService, type ErasureResponse } from './erasure-passes.service.js';

const ERASED = 'Erased';
const ERASED_DETAILS = { targetName: null, detailsJson: '{}', changesJson: '{}' };

/** Deletes an organization or a person here, in the transaction that tells the other services to. */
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
    const { auditRecord } = this.prisma;
    this.erasers.on('organization', async ({ organizationId }) => {
      await auditRecord.updateMany({ where: { organizationId }, data: ERASED_DETAILS });
      await auditRecord.updateMany({
        where: { organizationId, actorId: { not: null }, action: { not: eraseOrganization.name } },
        data: { actorLabel: ERASED },
      });
    });
    this.erasers.on('person', ({ userId }) =>
      auditRecord.updateMany({ where: { actorId: userId }, data: { actorLabel: ERASED } }),
    );
  }

  async eraseOrganization(request: InputOf<typeof eraseOrganization>): Promise<ErasureResponse> {
    const { organization_id: organizationId } = request.input;
    const where = { organizationId };
    await this.prisma.commitChange(organizationId, async (transaction) => {
      const { suspended, slug } = await lockOrganization(transaction, organizationId);
      if (!suspended)
        throw new ToolboothError('conflict', 'Suspend this organization first. An erasure cannot be undone.');
      // The operator's own entries, such as a source's grant, can name it.
      if (slug)
        await transaction.auditRecord.updateMany({
          where: { organizationId: null, detailsJson: containing(JSON.stringify(slug)) },
          data: { detailsJson: ERASED_DETAILS.detailsJson },
        });
      const members = await transaction.membership.findMany({ where });
      await deleteApps(transaction, where);
      await transaction.apiKey.deleteMany({ where });
      await transaction.invitation.deleteMany({ where });
      await transaction.membership.deleteMany({ where });
      await transaction.project.deleteMany({ where });
      await transaction.organization.delete({ where: { id: organizationId } });
      await audit(transaction, eraseOrganization, request, {});
      await this.passes.add(transaction, organizationId, 'organization', where);
      for (const { userId } of members) await this.changes.record(transaction, userId);
    });
    return this.passes.begin(organizationId, 'organization');
  }

  async erasePerson(request: InputOf<typeof erasePerson>): Promise<ErasureResponse> {
    const { user_id: userId } = request.input;
    if (userId === userIdOf(request.caller))
      throw new ToolboothError('conflict', 'You cannot erase yourself. Ask another operator.');
    const where = { userId };
    await this.prisma.commitChange(userId, async (transaction) => {
      const { email } = found(
        await transaction.user.findUnique({ where: { id: userId } }),
        'person',
        'user_id',
      );
      await eraseMentions(transaction, userId, email);
      await deleteApps(transaction, where);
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

/** A client's registration holds its name, so one that no other app uses goes too. */
async function deleteApps(
  { connectedApp, oauthRecord }: Transaction,
  where: { organizationId: string } | { userId: string },
): Promise<void> {
  const apps = await connectedApp.findMany({ where, distinct: 'clientId' });
  await connectedApp.deleteMany({ where });
  for (const { clientId } of apps) {
    if (!(await connectedApp.findFirst({ where: { clientId } })))
      await oauthRecord.deleteMany({ where: { kind: 'Client', idHash: hashOf(clientId) } });
  }
}

/** Empties the audit entries that are about a person, their keys, apps or tokens, or that hold their address. */
async function eraseMentions(transaction: Transaction, userId: string, email: string): Promise<void> {
  const theirs = { where: { userId }, select: { id: true } };
  const owned = [
    ...(await transaction.apiKey.findMany(theirs)),
    ...(await transaction.connectedApp.findMany(theirs)),
    ...(await transaction.managementToken.findMany(theirs)),
  ];
  // With its quotes, so that ada@example.com does not match nada@example.com.
  const address = containing(JSON.stringify(email));
  await transaction.auditRecord.updateMany({
    where: {
      OR: [
        { targetId: { in: [userId, ...owned.map(({ id }) => id)] } },
        { actorId: userId, targetId: { startsWith: 'app_' } },
        { targetName: email },
        { detailsJson: address },
        { changesJson: address },
      ],
    },
    data: ERASED_DETAILS,
  });
  await transaction.auditRecord.updateMany({
    where: { actorId: { in: owned.map(({ id }) => id) } },
    data: { actorLabel: ERASED },
  });
  await transaction.oauthRecord.deleteMany({ where: { payload: address } });
}
