import type { Log } from '../logging/log.js';
import type { TracingSettings } from './settings.js';
import type { Tracer } from './tracer.js';

/**
 * Gives the tracer, if spans are exported. Parents are passed by hand, because they are stored between one
 * step and the next, and an async context would slow intake.
 */
export class Tracing {
  constructor(readonly tracer?: Tracer) {}

  /** With no settings, it does not load the SDK. */
  static async load(settings: TracingSettings | undefined, log: Log): Promise<Tracing> {
    if (!settings) return new Tracing();
    const { OtlpTracer } = await import('./otlp-tracer.js');
    return new Tracing(new OtlpTracer(settings, log));
  }
}
