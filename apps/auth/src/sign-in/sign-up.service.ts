import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { auditOwnAction } from '../audit/audit-log.js';
import { networkOf, ThrottlesService } from '../common/throttles.service.js';
import type { User } from '../generated/client.js';
import { addOrganization } from '../organizations/add-organization.js';
import type { signUpForm } from '../pages/forms.js';
import { hashPassword } from '../passwords/password-hash.js';
import { addUser } from '../people/accounts.js';
import { Prisma } from '../storage/prisma.js';

@Injectable()
export class SignUpService {
  constructor(
    private readonly prisma: Prisma,
    private readonly throttles: ThrottlesService,
  ) {}

  async signUp(
    { email, password, organization: name }: z.output<typeof signUpForm>,
    ip: string,
  ): Promise<User> {
    await this.throttles.spend('signUpsFromNetwork', networkOf(ip));
    const passwordHash = await hashPassword(password);
    return this.prisma.$transaction(async (transaction) => {
      const user = await addUser(transaction, { email, passwordHash, emailVerified: false });
      const { id: organizationId } = await addOrganization(transaction, { name, ownerId: user.id });
      await auditOwnAction(transaction, user, 'auth.people.signUp', { organizationId });
      return user;
    });
  }
}
