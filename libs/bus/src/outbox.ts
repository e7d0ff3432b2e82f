/** Small enough that replicas share a burst, and that one message is quick to read. */
const MAX_FRAMES_PER_MESSAGE = 128;

/** Gathers frames by destination, and sends them at the end of this turn of the event loop. No timer. */
export class Outbox<Frame> {
  private waiting = new Map<string, Frame[]>();

  constructor(private readonly send: (destination: string, frames: Frame[]) => void) {}

  add(destination: string, frame: Frame): void {
    if (this.waiting.size === 0) setImmediate(() => this.flush());
    const frames = this.waiting.get(destination);
    if (frames) frames.push(frame);
    else this.waiting.set(destination, [frame]);
  }

  flush(): void {
    const ready = this.waiting;
    this.waiting = new Map();
    for (const [destination, frames] of ready) {
      for (let first = 0; first < frames.length; first += MAX_FRAMES_PER_MESSAGE) {
        this.send(destination, frames.slice(first, first + MAX_FRAMES_PER_MESSAGE));
      }
    }
  }
}
