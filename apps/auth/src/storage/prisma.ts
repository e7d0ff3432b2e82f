import { Injectable } from '@nestjs/common';
import { ChangeFeed, Database } from '@toolbooth/database';
import { Prisma as Generated, PrismaClient } from '../generated/client.js';

export type Transaction = Generated.TransactionClient;

@Injectable()
export class Prisma extends PrismaClient {
  constructor(
    database: Database,
    private readonly feed: ChangeFeed,
  ) {
    super({ adapter: database.prismaAdapter(), transactionOptions: { maxWait: 8000, timeout: 8000 } });
  }

  /** A transaction after which gateways drop their cached callers of `topic`: a key, person, project or organization. */
  commitChange<Result>(topic: string, work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.feed.commit(this, topic, work);
  }
}

const codeOfViolation = { unique: 'P2002', foreignKey: 'P2003' };

export function violates(error: unknown, constraint: keyof typeof codeOfViolation): boolean {
  return (
    error instanceof Generated.PrismaClientKnownRequestError && error.code === codeOfViolation[constraint]
  );
}
