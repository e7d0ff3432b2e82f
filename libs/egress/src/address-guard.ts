import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { buildConnector } from 'undici';
import { addressPolicy } from './address-policy.js';
import { EgressError } from './exchange.js';

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

type Connector = buildConnector.connector;
type Addresses = [LookupAddress, ...LookupAddress[]];

const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

/**
 * Opens connections for URLs that users give. A name is resolved once, and the connection goes to
 * the very addresses that were checked, so a name that changes its answer gains nothing.
 */
export class AddressGuard {
  private readonly isAllowed: (address: string) => boolean;
  private readonly connectByName: Connector;

  constructor(
    allowedRanges: string[],
    private readonly resolve = systemResolver,
  ) {
    this.isAllowed = addressPolicy(allowedRanges);
    this.connectByName = buildConnector({
      allowH2: false,
      autoSelectFamily: true,
      lookup: (hostname, _options, callback) => {
        this.allowedAddresses(hostname).then(
          (addresses) => callback(null, addresses),
          (error: unknown) => callback(error as Error, []),
        );
      },
    });
  }

  readonly direct: Connector = (target, callback) => {
    // Node looks up no IP literal.
    if (isIP(target.hostname) && !this.isAllowed(target.hostname)) callback(forbidden(target.hostname), null);
    else this.connectByName(target, callback);
  };

  /** The proxy is asked for an address and not for a name, which it might resolve differently. */
  through(tunnel: Connector): Connector {
    return (target, callback) => {
      this.allowedAddresses(target.hostname).then(
        (addresses) => {
          const { address, family } = addresses.find((found) => found.family === 4) ?? addresses[0];
          const port = target.port || (target.protocol === 'https:' ? '443' : '80');
          const host = `${family === 6 ? `[${address}]` : address}:${port}`;
          const servername = isIP(target.hostname) ? undefined : target.hostname;
          tunnel({ ...target, host, port, servername }, callback);
        },
        (error: unknown) => callback(error as Error, null),
      );
    };
  }

  private async allowedAddresses(hostname: string): Promise<Addresses> {
    const family = isIP(hostname);
    const found = family
      ? [{ address: hostname, family }]
      : await this.resolve(hostname).catch((cause: unknown) => {
          throw unresolved(hostname, cause);
        });
    const [first, ...others] = found.filter(({ address }) => this.isAllowed(address));
    if (!first) throw forbidden(hostname);
    return [first, ...others];
  }
}

function forbidden(hostname: string): EgressError {
  return new EgressError(
    'forbidden_address',
    `${hostname} is not a public address. The operator can open it with TOOLBOOTH_EGRESS_ALLOW.`,
  );
}

function unresolved(hostname: string, cause: unknown): EgressError {
  return (cause as NodeJS.ErrnoException).code === 'ENOTFOUND'
    ? new EgressError('unknown_host', `There is no host named ${hostname}.`, { cause })
    : new EgressError('network', `The name ${hostname} could not be looked up.`, { cause });
}
