import type { RequestListener } from 'node:http';
import { isIPv6 } from 'node:net';
import { unavailable } from '@toolbooth/bus';
import { listen } from '@toolbooth/service';
import { sendError } from './send-error.js';
import type { LaunchOptions } from '../launch.js';

const SANDBOX_HEADER = 'X-Toolbooth-Sandbox';

interface PublicListener {
  /** A URL that reaches it from this machine. */
  url: string;
  /** Until this is called, every request but `/healthz` gets a 503. */
  open(handle: RequestListener): void;
  drain(): Promise<void>;
}

/** Binds the public port. This comes before anything else starts, so that a port in use is reported at once. */
export async function listenPublicly({ port, host, sandbox }: LaunchOptions): Promise<PublicListener> {
  let handle: RequestListener = (_request, response) => sendError(response, unavailable());
  const server = await listen(
    (request, response) => {
      if (sandbox) response.setHeader(SANDBOX_HEADER, 'true');
      if (request.url === '/healthz')
        response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"ok"}');
      else handle(request, response);
    },
    port,
    host,
  );
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  let drained: Promise<void> | undefined;
  return {
    url: new URL(`http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${server.port}`).origin,
    open: (services) => (handle = services),
    drain: () => (drained ??= server.drain()),
  };
}
