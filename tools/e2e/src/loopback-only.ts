import { Server } from 'node:net';

// Load this with --import into a program that cannot be told which address to listen on.

// eslint-disable-next-line @typescript-eslint/unbound-method -- It is applied to each server below.
const listen = Server.prototype.listen as (port: number, host: string, ready?: () => void) => Server;

Server.prototype.listen = function (this: Server, port: unknown, ...rest: unknown[]): Server {
  return listen.call(
    this,
    Number(port),
    '127.0.0.1',
    rest.find((each) => typeof each === 'function') as (() => void) | undefined,
  );
};
