import { Injectable } from '@nestjs/common';
import { Database } from '@toolbooth/database';
import { type Prisma as Generated, PrismaClient } from './generated/client.js';

export type PrismaTransaction = Generated.TransactionClient;

@Injectable()
export class Prisma extends PrismaClient {
  constructor(database: Database) {
    super({ adapter: database.prismaAdapter() });
  }
}
