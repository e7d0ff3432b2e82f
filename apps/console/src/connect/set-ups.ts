type Step = [advice: string, code?: string];

const json = (value: object): string => JSON.stringify(value, null, 2);

export function setUps(url: string): Record<string, Step[]> {
  return {
    'Claude Code': [
      [
        'Add the server, then run /mcp and choose Authenticate.',
        `claude mcp add --transport http toolbooth ${url}`,
      ],
      [
        'Or use an API key.',
        `claude mcp add --transport http toolbooth ${url} \\\n  --header "Authorization: Bearer $TOOLBOOTH_API_KEY"`,
      ],
    ],
    'Claude and ChatGPT': [
      [
        'Add a custom connector with this address, and sign in when asked. Their servers must be able to reach it over https.',
        url,
      ],
    ],
    Codex: [
      ['Add the server, and sign in.', `codex mcp add toolbooth --url ${url}\ncodex mcp login toolbooth`],
      ['Or use an API key.', `codex mcp add toolbooth --url ${url} --bearer-token-env-var TOOLBOOTH_API_KEY`],
    ],
    Cursor: [
      [
        'Put this in .cursor/mcp.json. Cursor asks you to sign in.',
        json({ mcpServers: { toolbooth: { url } } }),
      ],
    ],
    'VS Code': [
      [
        'Put this in .vscode/mcp.json. VS Code asks you to sign in.',
        json({ servers: { toolbooth: { type: 'http', url } } }),
      ],
    ],
    'OpenAI Agents': [
      [
        'In Python, with an API key.',
        `import os
from agents import Agent
from agents.mcp import MCPServerStreamableHttp

params = {
    "url": "${url}",
    "headers": {"Authorization": f"Bearer {os.environ['TOOLBOOTH_API_KEY']}"},
    "timeout": 60,
}
async with MCPServerStreamableHttp(params=params, client_session_timeout_seconds=60) as server:
    agent = Agent(name="Assistant", mcp_servers=[server])`,
      ],
    ],
    'AI SDK': [
      [
        'With @ai-sdk/mcp and an API key.',
        `import { createMCPClient } from '@ai-sdk/mcp';

const headers = { Authorization: \`Bearer \${process.env.TOOLBOOTH_API_KEY}\` };
const client = await createMCPClient({ transport: { type: 'http', url: '${url}', headers } });
const tools = await client.tools();`,
      ],
    ],
    Terminal: [
      [
        'With the toolbooth command.',
        `toolbooth login ${new URL(url).origin}\ntoolbooth web_search "tides" --max-results 2`,
      ],
    ],
  };
}
