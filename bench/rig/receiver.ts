import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';

const ANSWER = Buffer.from('HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok');

/**
 * An endpoint that counts requests. It parses HTTP itself, to take little CPU from the contenders.
 */
export class Receiver {
  count = 0;
  url = '';
  private awaited?: { count: number; resolve: () => void };
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (socket) => this.serve(socket));
  private readonly answers: boolean;

  private constructor(answers: boolean) {
    this.answers = answers;
  }

  /** A receiver that does not answer holds every request open. */
  static async start({ answers = true } = {}): Promise<Receiver> {
    const receiver = new Receiver(answers);
    await once(receiver.server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
    receiver.url = `http://127.0.0.1:${(receiver.server.address() as AddressInfo).port}`;
    return receiver;
  }

  /** Resolves when a total of `count` requests has arrived. */
  reached(count: number): Promise<void> {
    return new Promise((resolve) => {
      if (this.count >= count) resolve();
      else this.awaited = { count, resolve };
    });
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private serve(socket: Socket): void {
    let request = '';
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket)).on('error', () => undefined);
    socket.on('data', (chunk) => {
      request += chunk.toString('latin1');
      const announced = Number(/content-length: (\d+)/.exec(request)?.[1]);
      if (request.length !== request.indexOf('\r\n\r\n') + 4 + announced) return;
      request = '';
      if (this.answers) socket.write(ANSWER);
      if (++this.count === this.awaited?.count) this.awaited.resolve();
    });
  }
}
