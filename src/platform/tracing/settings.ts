import * as formats from '../config/formats.js';
import { type Environment, type Format, setting } from '../config/variables.js';

const PROTOCOLS = ['http/protobuf', 'http/json'] as const;
const SAMPLERS = ['always_on', 'always_off', 'traceidratio'].flatMap((name) => [
  name,
  `parentbased_${name}`,
]);

const RATIO: Format<number> = {
  expected: 'a number from 0 to 1',
  read: (text) => (Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined),
};

export interface TracingSettings {
  protocol: (typeof PROTOCOLS)[number];
  /** The share of traces that is recorded. */
  ratio: number;
  /** A span that has a parent is recorded if that is. */
  followsParent: boolean;
  /** All `OTEL_` variables, of which the SDK reads the rest itself. */
  variables: Environment;
}

/** Gives nothing unless spans are to be exported. */
export function readTracingSettings(environment: Environment): TracingSettings | undefined {
  const read = <Value>(name: string, format: Format<Value>): Value | undefined =>
    setting(environment, `OTEL_${name}`, format);
  const ofExporter = <Value>(name: string, format: Format<Value>): Value | undefined =>
    read(`EXPORTER_OTLP_TRACES_${name}`, format) ?? read(`EXPORTER_OTLP_${name}`, format);
  if (read('SDK_DISABLED', formats.flag) || !ofExporter('ENDPOINT', formats.url('http', 'https'))) {
    return undefined;
  }

  const sampler = read('TRACES_SAMPLER', formats.oneOf(SAMPLERS)) ?? 'parentbased_always_on';
  return {
    protocol: ofExporter('PROTOCOL', formats.oneOf(PROTOCOLS)) ?? 'http/protobuf',
    ratio: sampler.endsWith('ratio')
      ? (read('TRACES_SAMPLER_ARG', RATIO) ?? 1)
      : Number(sampler.endsWith('on')),
    followsParent: sampler.startsWith('parentbased'),
    variables: Object.fromEntries(
      Object.entries(environment).filter(([name]) => name.startsWith('OTEL_')),
    ),
  };
}
