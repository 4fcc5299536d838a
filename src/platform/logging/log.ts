import { type Logger, pino } from 'pino';
import { Refusal } from '../values/refusal.js';

export type LogFields = Record<string, string | number | boolean | null | undefined>;

/** The stack of an error for a log line. A `Refusal` is expected, so it has none. */
export function stackOf(error: unknown): string | undefined {
  return error instanceof Error && !(error instanceof Refusal) ? error.stack : undefined;
}

/** Writes one JSON line per entry, or plain text to a terminal. */
export class Log {
  private readonly logger: Logger;

  constructor(write: (line: string) => void = standardOutput()) {
    const options = {
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level: string) => ({ level }) },
    };
    this.logger = pino(options, { write });
  }

  info(fields: LogFields, message: string): void {
    this.logger.info(fields, message);
  }

  warn(fields: LogFields, message: string): void {
    this.logger.warn(fields, message);
  }

  error(fields: LogFields, message: string): void {
    this.logger.error(fields, message);
  }
}

/** The lines of one turn of the event loop go out in one write. */
function standardOutput(): (line: string) => void {
  let waiting = '';
  const flush = (): void => {
    if (waiting) process.stdout.write(waiting);
    waiting = '';
  };
  process.once('exit', flush);
  // A log reader that has gone away is no reason to stop taking payments.
  process.stdout.on('error', () => undefined);
  return (line) => {
    if (!waiting) setImmediate(flush);
    waiting += process.stdout.isTTY ? readable(line) : line;
  };
}

function readable(line: string): string {
  const { time, level, msg, stack, ...fields } = JSON.parse(line) as LogFields;
  const pairs = Object.entries(fields).map(([name, value]) => {
    const plain = /^[\w./:-]+$/.test(String(value));
    return `${name}=${plain ? String(value) : JSON.stringify(value)}`;
  });
  const lines = [
    `${String(time).slice(11, 23)} ${String(level).padEnd(5)} ${msg} ${pairs.join(' ')}`,
    ...(stack ? String(stack).split('\n') : []),
  ];
  // A sender's text may be in it, and a terminal would obey its control characters.
  return `${lines.map((text) => text.replace(/\p{Cc}/gu, '?')).join('\n  ')}\n`;
}
