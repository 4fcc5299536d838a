import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** `cut` closes both ends. `silence` tells neither, and passes nothing on ever again. */
export type Harm = 'cut' | 'silence';
/** The server never gets the request, gets it but for its end, or is not heard answering it. */
export type Moment = 'before' | 'during' | 'after';

interface Trap {
  pattern: RegExp;
  moment: Moment;
  harm: Harm;
  sprung(): void;
}

/** The network between a client and a server on loopback, which can be made to fail. */
export class Relay {
  port = 0;
  private readonly server = createServer({ noDelay: true }, (client) => this.link(client));
  private readonly links = new Set<(harm: Harm) => void>();
  private readonly sockets = new Set<Socket>();
  private trap?: Trap;
  private outage?: Harm;
  private readonly target: number;

  constructor(target: number) {
    this.target = target;
  }

  async open(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  /** Harms every connection, and each new one until `restore`. */
  fail(harm: Harm): void {
    this.outage = harm;
    for (const link of this.links) link(harm);
  }

  /** Harms the next connection whose client says `pattern`, and settles when it has. */
  failAt(pattern: RegExp, moment: Moment, harm: Harm): Promise<void> {
    return new Promise((sprung) => (this.trap = { pattern, moment, harm, sprung }));
  }

  /** New connections work again. Those that were silenced stay so. */
  restore(): void {
    this.outage = this.trap = undefined;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private link(client: Socket): void {
    const server = connect({ port: this.target, host: '127.0.0.1', noDelay: true });
    let awaited: Trap | undefined;
    const alive = (): boolean => this.links.has(suffer);
    const suffer = (harm: Harm): void => {
      this.links.delete(suffer);
      for (const socket of [client, server]) socket[harm === 'cut' ? 'destroy' : 'resume']();
    };
    const spring = (trap: Trap): void => {
      suffer(trap.harm);
      trap.sprung();
    };
    const pass = (chunk: Buffer, from: Socket, to: Socket): void => {
      if (!alive() || to.write(chunk)) return;
      from.pause();
      to.once('drain', () => from.resume());
    };

    client.on('data', (chunk: Buffer) => {
      const { trap } = this;
      if (!alive() || !trap?.pattern.test(chunk.toString('latin1'))) {
        return pass(chunk, client, server);
      }
      this.trap = undefined;
      if (trap.moment === 'after') {
        awaited = trap;
        return pass(chunk, client, server);
      }
      if (trap.moment === 'during') server.write(chunk.subarray(0, -40));
      spring(trap);
    });
    server.on('data', (chunk: Buffer) => {
      if (awaited && alive()) spring(awaited);
      pass(chunk, server, client);
    });
    for (const [socket, other] of [
      [client, server],
      [server, client],
    ] as const) {
      this.sockets.add(socket);
      socket.on('error', () => undefined);
      socket.on('close', () => {
        this.sockets.delete(socket);
        if (this.links.delete(suffer)) other.destroySoon();
      });
    }
    this.links.add(suffer);
    if (this.outage) suffer(this.outage);
  }
}
