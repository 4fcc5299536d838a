import { setTimeout as sleep } from 'node:timers/promises';
import * as otel from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  type SpanExporter,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from '@opentelemetry/sdk-trace';
import type { Log } from '../logging/log.js';
import { excerpt } from '../values/text.js';
import { VERSION } from '../version.js';
import type { TracingSettings } from './settings.js';
import type { Span, SpanOptions, Tracer } from './tracer.js';

const FLUSH_TIMEOUT_MS = 2000;
/** Spans that find the queue full are dropped. */
const BATCHES = { maxQueueSize: 8192, maxExportBatchSize: 1024, scheduledDelayMillis: 1000 };
const KINDS = {
  server: otel.SpanKind.SERVER,
  client: otel.SpanKind.CLIENT,
  internal: otel.SpanKind.INTERNAL,
};

/** Exports spans over OTLP with the OpenTelemetry SDK. Only `Tracing.load` may import this file. */
export class OtlpTracer implements Tracer {
  private readonly provider: TracerProvider;
  private readonly tracer: otel.Tracer;

  constructor({ protocol, ratio, followsParent, variables }: TracingSettings, log: Log) {
    // The SDK knows nothing of `.env`.
    Object.assign(process.env, variables);
    const exporter = protocol === 'http/json' ? new JsonExporter() : new ProtobufExporter();
    const root = new TraceIdRatioBasedSampler(ratio);
    this.provider = new TracerProvider({
      resource: defaultResource()
        .merge(resourceFromAttributes({ 'service.name': 'tangguh', 'service.version': VERSION }))
        .merge(detectResources({ detectors: [envDetector] })),
      sampler: followsParent ? new ParentBasedSampler({ root }) : root,
      spanProcessors: [
        new BatchSpanProcessor({ exporter: loggingFailures(exporter, log), ...BATCHES }),
      ],
    });
    this.tracer = this.provider.getTracer('tangguh', VERSION);
  }

  start(name: string, { kind, parent, age = 0, attributes = {} }: SpanOptions): Span {
    const startTime = Date.now() - age;
    const span = this.tracer.startSpan(name, { kind: KINDS[kind], startTime }, contextOf(parent));
    const { traceId, spanId, traceFlags } = span.spanContext();
    const set: Span['set'] = (values) => {
      for (const [key, value] of Object.entries(values))
        if (value != null) span.setAttribute(key, value);
    };
    set(attributes);
    return {
      traceparent: `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`,
      set,
      end({ failed, name } = {}) {
        if (name) span.updateName(name);
        if (failed) span.setStatus({ code: otel.SpanStatusCode.ERROR });
        span.end();
      },
    };
  }

  async stop(): Promise<void> {
    const flushed = this.provider.shutdown().catch(() => undefined);
    await Promise.race([flushed, sleep(FLUSH_TIMEOUT_MS, undefined, { ref: false })]);
  }
}

function contextOf(traceparent: string | null | undefined): otel.Context {
  if (!traceparent) return otel.ROOT_CONTEXT;
  const [, traceId = '', spanId = '', flags = ''] = traceparent.split('-');
  const parent = { traceId, spanId, traceFlags: parseInt(flags, 16), isRemote: true };
  return otel.trace.setSpanContext(otel.ROOT_CONTEXT, parent);
}

/** The SDK drops spans in silence. This logs the first failure of each run of them. */
function loggingFailures(exporter: SpanExporter, log: Log): SpanExporter {
  let failing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const { error } = result;
        if (error && !failing)
          log.warn({ details: excerpt(error.message) }, 'spans could not be exported');
        failing = error !== undefined;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}
