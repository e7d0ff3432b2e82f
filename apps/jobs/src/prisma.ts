import { Injectable } from '@nestjs/common';
import { Database } from '@toolbooth/database';
import { type Prisma as Generated, PrismaClient } from './generated/client.js';

export type Transaction = Generated.TransactionClient;

@Injectable()
export class Prisma extends PrismaClient {
  constructor(database: Database) {
    // A burst of new jobs may queue for a connection longer than Prisma's default allows.
    super({ adapter: database.prismaAdapter(), transactionOptions: { maxWait: 8000 } });
  }
}
