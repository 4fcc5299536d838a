import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type pg from 'pg';

const CANCEL_REQUEST_CODE = 80_877_102;
const CANCEL_TIMEOUT_MS = 900;

/**
 * Cancels the statement that `client` is running, by PostgreSQL's cancel request. That takes no server
 * connection, and PgBouncer passes it on. The driver can send one too, but does not say when it has arrived.
 * Gives false if that is unknown: it might then still hit a later statement.
 */
export async function cancelStatement(client: pg.Client): Promise<boolean> {
  const { processID, secretKey } = client as unknown as Record<'processID' | 'secretKey', number>;
  const request = Buffer.alloc(16);
  [request.length, CANCEL_REQUEST_CODE, processID, secretKey].forEach((value, index) =>
    request.writeInt32BE(value, index * 4),
  );

  const { remoteAddress: host, remotePort: port } = client.connection.stream as Socket;
  const address = port ? { host, port } : { path: `${client.host}/.s.PGSQL.${client.port}` };
  const socket = connect({ ...address, signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) });
  socket.resume().write(request);
  return once(socket, 'close').then(
    () => true,
    () => false,
  );
}
