import { Injectable } from '@nestjs/common';
import { Database } from '@toolbooth/database';
import { PrismaClient } from './generated/client.js';

@Injectable()
export class Prisma extends PrismaClient {
  constructor(database: Database) {
    // A transaction may queue behind a busy account, for longer than Prisma's defaults allow.
    super({ adapter: database.prismaAdapter(), transactionOptions: { maxWait: 8000, timeout: 8000 } });
  }
}
