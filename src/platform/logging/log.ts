import { type Logger, pino } from 'pino';

export type LogFields = Record<string, string | number | boolean | null | undefined>;

/** One JSON line per entry. */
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
  const { time, level, msg, ...fields } = JSON.parse(line) as LogFields;
  const pairs = Object.entries(fields).map(([name, value]) => {
    const plain = /^[\w./:-]+$/.test(String(value));
    return `${name}=${plain ? String(value) : JSON.stringify(value).replace(/\p{Cc}/gu, '?')}`;
  });
  return `${String(time).slice(11, 23)} ${String(level).padEnd(5)} ${msg} ${pairs.join(' ')}\n`;
}
