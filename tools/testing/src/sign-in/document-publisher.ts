import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { generate } from 'selfsigned';

export interface DocumentPublisher {
  /** This process trusts it already. Another needs it in `NODE_EXTRA_CA_CERTS`. */
  certificate: string;
  /** Serves a client's metadata, and gives the URL that is its id. */
  publish(metadata: object): string;
  /** Makes every request fail with this status, or none. */
  failWith(status: number | undefined): void;
  requestCount(): number;
  close(): Promise<void>;
}

/** An https site on loopback for Client ID Metadata Documents. `TOOLBOOTH_EGRESS_ALLOW` must name 127.0.0.1. */
export async function startDocumentPublisher(): Promise<DocumentPublisher> {
  // Trusted certificates are looked up by name, and one process may start several publishers.
  const { cert, private: key } = await generate([{ name: 'commonName', value: randomUUID() }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  setDefaultCACertificates([...getCACertificates(), cert]);

  const documents: string[] = [];
  let failure: number | undefined;
  let requests = 0;
  const server = createServer({ cert, key }, ({ url = '' }, response) => {
    requests += 1;
    const document = documents[Number.parseInt(url.slice(1))];
    response
      .writeHead(failure ?? (document ? 200 : 404), { 'content-type': 'application/json' })
      .end(document);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    certificate: cert,
    publish(metadata) {
      const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/${documents.length}.json`;
      documents.push(JSON.stringify({ client_id: url, ...metadata }));
      return url;
    },
    failWith(status) {
      failure = status;
    },
    requestCount: () => requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
