import { addAbortListener } from 'node:events';
import type { Socket } from 'node:net';
import type pg from 'pg';
import { API, type Caller } from './caller.js';
import { cancelStatement } from './cancel.js';

/** The server's own timeout gets this long to end a statement, before the replica cancels that. */
const CANCEL_DELAY_MS = 100;
/** A connection that does not answer a cancel within this time counts as lost. */
const ANSWER_TIMEOUT_MS = 900;
const SUSPECT_AFTER_MS = 2000;

export interface Watched {
  socket: Socket;
  /** The error with which the server has ended the connection, if it has. */
  farewell: () => unknown;
  /** Call it before the connection goes back to the pool. */
  release: () => Promise<void>;
}

interface Connection {
  heardAt: number;
  error?: unknown;
  onSilence?: () => void;
}

/**
 * Cancels a statement that takes too long or whose caller has gone, so that it does not live on at the
 * server. Closes a connection that does not even answer that, which TCP would take minutes to notice.
 */
export class ConnectionWatchdog {
  private readonly connections = new Map<Socket, Connection>();

  constructor(private readonly timeouts: boolean) {}

  /** Watches a borrowed connection. */
  watch(client: pg.Client, { statementMs, signal }: Caller): Watched {
    const socket = client.connection.stream as Socket;
    const connection = this.connections.get(socket) ?? this.listenTo(client, socket);
    const farewell = (): unknown => connection.error;
    if (!this.timeouts) return { socket, farewell, release: () => Promise.resolve() };

    const cancels: Promise<boolean>[] = [];
    const cancel = (): void => void cancels.push(cancelStatement(client));
    const abort = signal && addAbortListener(signal, cancel);
    let deadline: NodeJS.Timeout | undefined;
    // A commit has no timeout at the server, and gets the usual time even if its statements have less.
    socket.setTimeout(Math.max(statementMs, API.statementMs) + CANCEL_DELAY_MS);
    connection.onSilence = () => {
      cancel();
      deadline = setTimeout(() => setImmediate(() => this.closeSilent(socket)), ANSWER_TIMEOUT_MS);
    };

    return {
      socket,
      farewell,
      async release() {
        connection.onSilence = undefined;
        clearTimeout(deadline);
        socket.setTimeout(0);
        abort?.[Symbol.dispose]();
        if (cancels.length === 0 || socket.destroyed) return;
        if ((await Promise.all(cancels)).includes(false)) socket.destroy(new Error('discarded'));
      },
    };
  }

  private listenTo(client: pg.Client, socket: Socket): Connection {
    const connection: Connection = { heardAt: performance.now() };
    this.connections.set(socket, connection);
    socket.on('data', () => (connection.heardAt = performance.now()));
    socket.once('close', () => this.connections.delete(socket));
    // A statement that is running gets the error too, and reports it.
    client.on('error', (error) => (connection.error ??= error));
    // If its wait for the standby is cancelled, a commit succeeds with only a warning. Such a commit
    // must not be acknowledged, so the connection is failed.
    client.on('notice', ({ routine, message }) => {
      if (routine === 'SyncRepWaitForLSN') socket.destroy(new Error(message));
    });
    // The timer also fires if this process was paused. Waiting one turn lets it read a waiting answer.
    socket.on('timeout', () =>
      setImmediate(() => isSilent(connection) && connection.onSilence?.()),
    );
    return connection;
  }

  /**
   * When one connection is lost, the other silent ones are most likely lost too. They are closed with
   * it, or each would take the whole timeout again to find that out.
   */
  private closeSilent(socket: Socket): void {
    if (!isSilent(this.connections.get(socket))) return;
    for (const [other, connection] of this.connections) {
      if (isSilent(connection)) other.destroy(new Error('no answer in time'));
    }
  }
}

function isSilent(connection: Connection | undefined): boolean {
  return connection !== undefined && performance.now() - connection.heardAt >= SUSPECT_AFTER_MS;
}
