import { collectDefaultMetrics, Counter, Histogram, Registry } from 'prom-client';
import { type HttpListener, listen } from '../http-listener.js';

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

type Labels<Name extends string> = Record<Name, string>;
export type Meter<Name extends string> = (labels: Labels<Name>, amount: number) => void;

/** One process's Prometheus metrics. Services that share a process share one of these. */
export class Metrics {
  private readonly registry = new Registry();
  private isServed = false;

  counter<Name extends string = never>(name: string, help: string, labelNames: Name[] = []): Meter<Name> {
    const counter = this.once(
      name,
      () => new Counter({ name, help, labelNames, registers: [this.registry] }),
    );
    return (labels, amount) => {
      if (this.isServed) counter.inc(labels, amount);
    };
  }

  seconds<Name extends string = never>(name: string, help: string, labelNames: Name[] = []): Meter<Name> {
    const histogram = this.once(
      name,
      () => new Histogram({ name, help, labelNames, buckets: SECONDS, registers: [this.registry] }),
    );
    return (labels, seconds) => {
      if (this.isServed) histogram.observe(labels, seconds);
    };
  }

  /** Nothing is counted until there is a port to read it from. */
  serve(port: number, host: string): Promise<HttpListener> {
    this.isServed = true;
    collectDefaultMetrics({ register: this.registry });
    return listen(
      ({ url }, response) => {
        if (url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
        response.setHeader('content-type', this.registry.contentType);
        void this.registry.metrics().then((text) => response.end(text));
      },
      port,
      host,
    );
  }

  private once<Metric>(name: string, create: () => Metric): Metric {
    return (this.registry.getSingleMetric(name) as Metric | undefined) ?? create();
  }
}
