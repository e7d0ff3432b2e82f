import { Command, Option } from 'commander';
import type { CallOptions, Tool, Toolbooth } from '../index.js';
import { followJob, printAnswer, printJson } from './output.js';
import { parseJson } from '../json.js';

/** The keywords that shape a command. */
interface JsonSchema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  enum?: unknown[];
}

/** A tool as a subcommand. Values go out as they were typed, since the server reads them by the same schema. */
export function toolCommand(toolbooth: Toolbooth, tool: Tool): Command {
  const { properties = {}, required = [] } = tool.input_schema as JsonSchema;
  const command = new Command(tool.name).description(tool.description);
  const positional = required.length > 0 ? required : Object.keys(properties).slice(0, 1);
  for (const name of positional) command.argument(`[${name}]`, properties[name]?.description);

  const args: Record<string, unknown> = {};
  const flags = new Set(['help']);
  for (const [name, schema] of Object.entries(properties)) {
    const flag = name
      .replace(/([a-z])([A-Z])/g, '$1-$2')
      .replace(/[\W_]+/g, '-')
      .replace(/^-|-$/g, '')
      .toLowerCase();
    if (!flag || flags.has(flag)) continue;
    flags.add(flag);
    addFlag(
      command,
      flag,
      schema,
      (value) => (args[name] = schema.type === 'array' && name in args ? [args[name], value].flat() : value),
    );
  }

  const own: CallOptions & { json?: object; detach?: true } = { title: 'CLI' };
  const addOwn = (usage: string, description: string, take: (value: string) => void): void => {
    const option = new Option(usage, description).helpGroup('Options of every tool:');
    if (!flags.has(option.name())) command.addOption(option).on(`option:${option.name()}`, take);
  };
  addOwn(
    '--json <arguments>',
    'the arguments as one JSON object',
    (json) => (own.json = readJsonOption(command, json)),
  );
  addOwn('--provider <id>', 'use this provider alone', (id) => (own.provider = id));
  addOwn(
    '--idempotency-key <key>',
    'a repeat with this key is not run or charged again',
    (key) => (own.idempotencyKey = key),
  );
  addOwn('--user <name>', 'whom the call is made for, for activity and usage', (user) => (own.user = user));
  addOwn('--tag <tag>', 'a label for activity and usage; repeat it for more', (tag) =>
    (own.tags ??= []).push(tag),
  );
  addOwn('--detach', 'run it as a job, print the job, and do not wait', () => (own.detach = true));
  if (!tool.is_job) {
    addOwn('--async', 'run it as a job, which may take longer than a call', () => (own.asJob = true));
    addOwn(
      '--max-age <seconds>',
      'accept a cached result of this age',
      (seconds) => (own.cache = { max_age: Number(seconds) }),
    );
  }

  return command.action(async () => {
    const byPosition = Object.fromEntries(
      command.args.map((value, index) => [positional[index] ?? '', value]),
    );
    const all = { ...own.json, ...byPosition, ...args };
    const asJob = own.asJob ?? own.detach;
    const starting = toolbooth.start(tool.name, all, { ...own, asJob });
    if (own.detach) return printJson(await starting);
    // A plain call comes back as a job too, if it needs approval.
    const answer = tool.is_job || asJob ? undefined : await starting;
    return answer && !('status' in answer) ? printAnswer(answer) : followJob(toolbooth, starting);
  });
}

function addFlag(command: Command, flag: string, schema: JsonSchema, take: (value: unknown) => void): void {
  const choices = schema.enum ? ` One of: ${schema.enum.join(', ')}.` : '';
  const description = (schema.description ?? '') + choices;
  if (schema.type !== 'boolean') {
    command.option(`--${flag} <${String(schema.type ?? 'value')}>`, description).on(`option:${flag}`, take);
    return;
  }
  command.option(`--${flag}`, description).on(`option:${flag}`, () => take(true));
  command.option(`--no-${flag}`).on(`option:no-${flag}`, () => take(false));
}

function readJsonOption(command: Command, text: string): object {
  try {
    return parseJson(text) as object;
  } catch (error) {
    return command.error(`--json is not valid JSON: ${(error as Error).message}`);
  }
}
