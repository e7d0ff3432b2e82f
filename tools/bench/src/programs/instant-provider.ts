import { json, text } from 'node:stream/consumers';
import { serveOnLoopback } from '@toolbooth/e2e';
import { startSandbox, type Tuning } from '@toolbooth/sandbox';

// Every provider, at no cost: a simulator's first answer to a path is repeated until the next tuning.

export interface ProviderTuning extends Tuning {
  /** Asks the simulator every time, as jobs need. */
  live?: boolean;
}

const sandbox = await startSandbox({ record: false });
const answers = new Map<string, Buffer>();
const headersOf = new Map<string, Record<string, string>>();
let tuning: ProviderTuning = {};

const chat = {
  id: 'c',
  object: 'chat.completion',
  created: 0,
  model: 'm',
  choices: [
    { index: 0, finish_reason: 'stop', message: { role: 'assistant', content: 'tide '.repeat(560) } },
  ],
};

function forget(): void {
  answers.clear();
  for (const [path, answer] of [
    ['/chat/completions', chat],
    ['/service/0', { text: 'tide '.repeat(600) }],
  ] as const) {
    answers.set(path, Buffer.from(JSON.stringify(answer)));
    headersOf.set(path, { 'content-type': 'application/json' });
  }
}
forget();

await serveOnLoopback(async (request, response) => {
  const { url = '', method, headers } = request;
  const known = answers.get(url);
  if (known) {
    const send = (): unknown => response.writeHead(200, headersOf.get(url)).end(known);
    return request.resume().on('end', () => (tuning.latencyMs ? setTimeout(send, tuning.latencyMs) : send()));
  }
  if (url === '/tune') {
    tuning = (await json(request)) as ProviderTuning;
    forget();
    sandbox.reset();
    sandbox.tune(tuning);
    return response.end();
  }
  const { 'content-length': length, connection, ...passed } = headers;
  const answer = await fetch(sandbox.url + url, {
    method,
    headers: passed as Record<string, string>,
    body: (await text(request)) || undefined,
  });
  const body = Buffer.from(await answer.arrayBuffer());
  if (answer.status === 200 && !(tuning.live && !url.startsWith('/tavily/search'))) {
    answers.set(url, body);
    headersOf.set(url, Object.fromEntries(answer.headers));
  }
  return response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(body);
}, Number(process.argv[2]));
