/** npm and the terminal each pass on the same Ctrl-C. */
const ECHO_MS = 1000;

/** Ends when the process is asked to stop, or its parent is gone. Asking again exits without draining. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    const onRequest = (): void => {
      firstAt ??= Date.now();
      if (Date.now() - firstAt > ECHO_MS) process.exit(1);
      resolve();
    };
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, onRequest);
    process.once('disconnect', resolve);
    // A closed terminal or pipe must not cut the drain short.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  });
}
