import { Injectable } from '@nestjs/common';
import { Database } from '@toolbooth/database';
import { Prisma as Generated, PrismaClient } from '../generated/client.js';

export type Transaction = Generated.TransactionClient;

@Injectable()
export class Prisma extends PrismaClient {
  constructor(database: Database) {
    super({ adapter: database.prismaAdapter(), transactionOptions: { maxWait: 8000, timeout: 8000 } });
  }
}

const codeOfViolation = { unique: 'P2002', foreignKey: 'P2003' };

export function violates(error: unknown, constraint: keyof typeof codeOfViolation): boolean {
  return (
    error instanceof Generated.PrismaClientKnownRequestError && error.code === codeOfViolation[constraint]
  );
}
