import { Catch, type RpcExceptionFilter } from '@nestjs/common';
import { type CustomTransportStrategy, MessagePattern, Server } from '@nestjs/microservices';
import type { Operation } from '@toolbooth/contracts';
import { isObservable, lastValueFrom, type Observable, throwError } from 'rxjs';
import type { Bus } from './bus.js';

type HandlerDecorator<Input, Output> = <Method extends (input: Input) => Output | Promise<Output>>(
  controller: object,
  name: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void;

/** Marks a controller's method as the handler of an operation, and checks its types against the contract. */
export function Handles<Input, Output>(operation: Operation<Input, Output>): HandlerDecorator<Input, Output> {
  return MessagePattern(operation.subject);
}

/** Serves a Nest application's `@Handles` methods on the bus. */
export class BusTransport extends Server implements CustomTransportStrategy {
  constructor(private readonly bus: Bus) {
    super();
  }

  listen(ready: () => void): void {
    for (const [subject, handler] of this.messageHandlers) {
      this.bus.serve({ subject }, async (input) => {
        const output: unknown = await handler(input);
        return isObservable(output) ? lastValueFrom(output) : output;
      });
    }
    void this.bus.flush().then(ready);
  }

  close(): Promise<void> {
    return this.bus.drain();
  }

  on(): void {
    throw new Error('The bus has no transport events');
  }

  unwrap(): never {
    throw new Error('Inject the Bus instead');
  }
}

/** Keeps Nest from replacing a handler's error, so that the bus decides what the caller may see. */
@Catch()
export class PassErrorsToBus implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}
