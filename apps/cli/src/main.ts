import { ToolboothError, VERSION } from '@toolbooth/contracts';
import { StartupError } from '@toolbooth/service';
import { Command } from 'commander';
import { doctor } from './commands/doctor.js';
import { migrate } from './commands/migrate.js';
import { rotateMasterKey } from './commands/rotate-master-key.js';
import { serve } from './commands/serve.js';
import { signInLink } from './commands/sign-in-link.js';
import { up } from './commands/up.js';

const program = new Command('toolbooth')
  .description('Paid tools for AI agents, through one key, one REST API and one MCP server.')
  .version(VERSION);

for (const command of [up, serve, migrate, signInLink, rotateMasterKey, doctor]) {
  program.addCommand(command.helpGroup('Running Toolbooth:'));
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof StartupError || error instanceof ToolboothError ? error.message : error);
  process.exitCode = 1;
}
// Worker threads and idle connections must not keep a finished command alive.
process.stdout.write('', () => process.exit());
