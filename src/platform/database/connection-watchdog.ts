import type { Socket } from 'node:net';
import type pg from 'pg';

/** A connection that owes an answer and is silent for this long counts as lost. */
const SILENCE_TIMEOUT_MS = 4000;

/** Closes connections that have stopped answering, which TCP would take minutes to notice. */
export class ConnectionWatchdog {
  private readonly lastHeardAt = new Map<Socket, number>();

  constructor(private readonly timeouts: boolean) {}

  /** Watches a borrowed connection, until the result is disposed. */
  watch(client: pg.Client): { socket: Socket } & Disposable {
    const socket = client.connection.stream as Socket;
    if (!this.lastHeardAt.has(socket)) this.listenTo(client, socket);
    if (this.timeouts) socket.setTimeout(SILENCE_TIMEOUT_MS);
    return { socket, [Symbol.dispose]: () => void socket.setTimeout(0) };
  }

  private listenTo(client: pg.Client, socket: Socket): void {
    this.lastHeardAt.set(socket, performance.now());
    socket.on('data', () => this.lastHeardAt.set(socket, performance.now()));
    socket.once('close', () => this.lastHeardAt.delete(socket));
    // The statement that is running gets the error too, and reports it.
    client.on('error', () => undefined);
    // If its wait for the standby is cancelled, a commit succeeds with only a warning. Such a commit
    // must not be acknowledged, so the connection is failed.
    client.on('notice', ({ routine, message }) => {
      if (routine === 'SyncRepWaitForLSN') socket.destroy(new Error(message));
    });
    // The timer also fires if this process was paused. Waiting one turn lets it read a waiting answer.
    socket.on('timeout', () => setImmediate(() => this.closeSilent(socket)));
  }

  /**
   * When one connection is lost, the other silent ones are most likely lost too. They are closed with
   * it, or each would take the whole timeout again to find that out.
   */
  private closeSilent(socket: Socket): void {
    const since = performance.now() - SILENCE_TIMEOUT_MS / 2;
    if ((this.lastHeardAt.get(socket) ?? Infinity) > since) return;
    for (const [other, heardAt] of this.lastHeardAt) {
      if (heardAt <= since) other.destroy(new Error('no answer in time'));
    }
  }
}
