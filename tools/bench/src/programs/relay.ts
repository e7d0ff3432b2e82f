import { createServer } from 'node:http';
import { searcher } from './search.js';

const [port, providerUrl = ''] = process.argv.slice(2);
const search = searcher(providerUrl);

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk: Buffer) => chunks.push(chunk));
  request.on('end', () => {
    if (request.method !== 'POST') return void response.end();
    const body = JSON.parse(Buffer.concat(chunks).toString()) as { arguments: { query: string } };
    void search(body.arguments.query).then((result) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ result })),
    );
  });
}).listen(Number(port), '127.0.0.1');
