import { connect } from 'node:net';

/** A connection to a service on which a test writes the HTTP itself. */
export class Wire {
  readonly socket;
  readonly closed: Promise<unknown>;
  heard = '';

  constructor(url: string) {
    this.socket = connect({ port: Number(new URL(url).port), host: '127.0.0.1', noDelay: true });
    this.socket.setEncoding('latin1').on('data', (text) => (this.heard += text));
    this.socket.on('error', () => undefined);
    this.closed = new Promise((resolve) => this.socket.once('close', resolve));
  }

  /** The status of each answer so far. */
  get statuses(): number[] {
    return [...this.heard.matchAll(/HTTP\/1\.1 (\d{3}) /g)].map(([, status]) => Number(status));
  }

  write(...parts: (string | Buffer)[]): this {
    for (const part of parts) this.socket.write(part, 'latin1');
    return this;
  }
}

export function head(line: string, headers: object = {}): string {
  const lines = Object.entries({ host: 'localhost', ...headers }).map(([k, v]) => `${k}: ${v}\r\n`);
  return `${line} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

/** A whole request to the source `shop`. */
export function webhook({ headers, body }: { headers: object; body: Buffer }): string {
  const start = head('POST /webhooks/shop', { ...headers, 'content-length': body.length });
  return start + body.toString('latin1');
}
