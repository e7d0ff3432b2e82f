import { createInbox, headers, type Msg, type NatsConnection } from '@nats-io/transport-node';

const PARCEL_HEADER = 'Parcel';
const HEADER_ROOM_BYTES = 1024;
const KEEP_MS = 30_000;
const FETCH_TIMEOUT_MS = 10_000;

/**
 * Carries messages above the server's size limit. The sender keeps the bytes and sends only a slip; whichever
 * replica gets the slip fetches the pieces, one at a time so that it never floods its own connection.
 */
export class Parcels {
  private readonly address = createInbox();
  private readonly kept = new Map<string, { pieces: Uint8Array[]; expiry: NodeJS.Timeout }>();
  private sent = 0;

  constructor(private readonly nats: NatsConnection) {
    nats.subscribe(`${this.address}.*`, { callback: (_error, request) => this.handOver(request) });
  }

  get awaitingPickup(): number {
    return this.kept.size;
  }

  publish(subject: string, bytes: Uint8Array, reply?: string): void {
    const pieceBytes = (this.nats.info?.max_payload ?? 1024 * 1024) - HEADER_ROOM_BYTES;
    if (bytes.length <= pieceBytes) return this.nats.publish(subject, bytes, { reply });

    const pieces = Array.from({ length: Math.ceil(bytes.length / pieceBytes) }, (_, index) =>
      bytes.subarray(index * pieceBytes, (index + 1) * pieceBytes),
    );
    const pickup = `${this.address}.${++this.sent}`;
    this.kept.set(pickup, { pieces, expiry: setTimeout(() => this.kept.delete(pickup), KEEP_MS).unref() });
    const slip = headers();
    slip.set(PARCEL_HEADER, `${pickup} ${pieces.length}`);
    this.nats.publish(subject, undefined, { reply, headers: slip });
  }

  /** Hands over a message's bytes: at once, unless it is a slip. */
  open(message: Msg, onBytes: (bytes: Uint8Array) => void, onError: (error: unknown) => void): void {
    const slip = message.headers?.get(PARCEL_HEADER);
    if (slip) return void this.fetch(slip).then(onBytes).catch(onError);
    try {
      onBytes(message.data);
    } catch (error) {
      onError(error);
    }
  }

  private async fetch(slip: string): Promise<Uint8Array> {
    const [pickup = '', count] = slip.split(' ');
    const pieces: Uint8Array[] = [];
    while (pieces.length < Number(count)) {
      pieces.push((await this.nats.request(pickup, undefined, { timeout: FETCH_TIMEOUT_MS })).data);
    }
    return Buffer.concat(pieces);
  }

  private handOver(request: Msg): void {
    const parcel = this.kept.get(request.subject);
    if (!parcel) return;
    request.respond(parcel.pieces.shift());
    if (parcel.pieces.length > 0) return;
    clearTimeout(parcel.expiry);
    this.kept.delete(request.subject);
  }
}
