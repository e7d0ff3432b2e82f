import { Injectable } from '@nestjs/common';
import { Database } from '@toolbooth/database';
import { PrismaClient } from './generated/client.js';

@Injectable()
export class Prisma extends PrismaClient {
  constructor(database: Database) {
    super({ adapter: database.prismaAdapter() });
  }
}
