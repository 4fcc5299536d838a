import type { LogFields } from '../logging/log.js';

export interface Span {
  /** What its children have as their parent. */
  readonly traceparent: string;
  set(attributes: LogFields): void;
  /** `name` replaces the one that it began with. */
  end(result?: { failed?: boolean; name?: string }): void;
}

export interface SpanOptions {
  kind: 'server' | 'client' | 'internal';
  /** A `traceparent`. Without it, the span starts a trace. */
  parent?: string | null;
  /** It began this many milliseconds ago. */
  age?: number;
  /** Give only what a log line may have. */
  attributes?: LogFields;
}

export interface Tracer {
  start(name: string, options: SpanOptions): Span;
  /** Exports what it can within a short time, and never throws. */
  stop(): Promise<void>;
}
