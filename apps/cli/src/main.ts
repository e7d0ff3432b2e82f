import { setGlobalProxyFromEnv } from 'node:http';
import { ToolboothError } from '@toolbooth/sdk';
import { Command } from 'commander';
import { accountCommands } from './client/account-commands.js';
import { connect } from './client/connect.js';
import { toolCommand } from './client/tool-command.js';

/** These load the services' libraries, which a tool call should not wait for. */
const OPERATOR_WORDS = /^(up|serve|migrate|sign-in-link|rotate-master-key|doctor|help|-.*)$/;

const program = new Command('toolbooth')
  .description('Paid tools for AI agents, through one key, one REST API and one MCP server.')
  .enablePositionalOptions()
  .addHelpText(
    'after',
    '\nEvery tool is a command too:\n  toolbooth web_search "tides" --max-results 2\n  toolbooth web_search --help',
  );
for (const command of accountCommands) program.addCommand(command.helpGroup('Using Toolbooth:'));

const expectedErrors: (abstract new (...args: never[]) => Error)[] = [ToolboothError];

async function addCommandsFor(word: string): Promise<void> {
  if (OPERATOR_WORDS.test(word)) {
    const { operatorCommands, operatorErrors, VERSION } = await import('./commands/index.js');
    for (const command of operatorCommands) program.addCommand(command.helpGroup('Running Toolbooth:'));
    program.version(VERSION);
    expectedErrors.push(...operatorErrors);
    return;
  }
  if (process.env.HTTPS_PROXY ?? process.env.https_proxy) setGlobalProxyFromEnv();
  if (accountCommands.some((command) => command.name() === word)) return;
  const toolbooth = connect();
  const tools = await toolbooth.tools();
  const tool = tools.find(({ name }) => name.replaceAll('-', '_') === word.replaceAll('-', '_'));
  if (tool) program.addCommand(toolCommand(toolbooth, tool).name(word));
  // So that a misspelt name gets a suggestion.
  else for (const { name } of tools) program.command(name);
}

try {
  await addCommandsFor(process.argv[2] ?? 'help');
  await program.parseAsync();
} catch (error) {
  console.error(expectedErrors.some((kind) => error instanceof kind) ? (error as Error).message : error);
  process.exitCode = 1;
}
// Worker threads and idle connections must not keep a finished command alive.
process.stdout.on('error', () => process.exit()).write('', () => process.exit());
