import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, Server as TcpServer } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from './settings/read-settings.js';

/** Longer than a load balancer's, so that it is never we who close a connection that it is about to reuse. */
const KEEP_ALIVE_MS = 75_000;
const BACKLOG = 8192;
/** Each request of a drain ends its connection, so they do stop, but a proxy may have hundreds to use up. */
const QUIET_PERIODS = {
  connection: { forMs: 0, timeoutMs: 1000 },
  request: { forMs: 250, timeoutMs: 15_000 },
};

export interface HttpListener {
  port: number;
  /** Takes no new connection, and ends once the requests in flight are answered. */
  drain(): Promise<void>;
}

export async function listen(handle: RequestListener, port: number, host: string): Promise<HttpListener> {
  let draining = false;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (draining) response.setHeader('connection', 'close');
    handle(request, response);
  });
  await once(server.listen({ port, host, backlog: BACKLOG }), 'listening').catch((error: unknown) => {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new StartupError(
      code === 'EADDRINUSE'
        ? `Port ${port} on ${host} is taken. Stop what uses it, or choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${message}`,
      { cause: error },
    );
  });

  return {
    port: (server.address() as AddressInfo).port,
    async drain() {
      // Closing resets the connections that only the kernel has accepted so far.
      await quiet(server, 'connection');
      draining = true;
      // HTTP's own close would cut idle connections at once, under requests that are already on their way.
      const closed = new Promise<true>((resolve) =>
        TcpServer.prototype.close.call(server, () => resolve(true)),
      );
      while (!(await Promise.race([closed, quiet(server, 'request')]))) server.closeIdleConnections();
      server.close();
    },
  };
}

/** Waits until an event has stopped coming. A busy process may not have read what came, so time alone is no proof. */
async function quiet(server: Server, event: keyof typeof QUIET_PERIODS): Promise<void> {
  const { forMs, timeoutMs } = QUIET_PERIODS[event];
  const deadline = performance.now() + timeoutMs;
  let count = 0;
  const onEvent = (): number => count++;
  server.on(event, onEvent);
  for (let before = -1; before < count && performance.now() < deadline;) {
    before = count;
    await sleep(forMs);
    await nextTurn();
  }
  server.off(event, onEvent);
}
