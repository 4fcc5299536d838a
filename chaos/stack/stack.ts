import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { environmentOf } from '../../test/support/environment.ts';
import { freePort } from '../../test/support/postgres.ts';
import { NODE_COMPILE_CACHE } from '../../test/support/process.ts';
import { Relay } from '../../test/support/relay.ts';
import { waitFor } from '../waiting.ts';
import { SOURCES } from '../wire-format.ts';
import type { Databases } from './databases.ts';
import { launch } from './launch.ts';
import { NODE_OPTIONS } from './memory.ts';
import { Pooler } from './pooler.ts';
import { isReady, Replica } from './replica.ts';

const HAPROXY = fileURLToPath(new URL('../../deploy/haproxy.cfg', import.meta.url));

export const REPLICA_COUNT = 3;
/** The connections that each replica may have. It is the default. */
export const POOL_SIZE = 10;

/** HAProxy → three replicas → the network → PgBouncer → a primary and its standby. */
export interface Stack {
  /** The load balancer's URL. */
  url: string;
  replicas: Replica[];
  network: Relay;
  pooler: Pooler;
  databases: Databases;
}

export async function startStack(logs: string, main: string, databases: Databases): Promise<Stack> {
  const pooler = new Pooler(logs, await freePort());
  pooler.pointAt(databases.primary.port);
  await pooler.start();
  const network = await new Relay(pooler.port).open();

  const replicas: Replica[] = [];
  while (replicas.length < REPLICA_COUNT) {
    const environment = environmentOf(SOURCES, {
      PORT: String(await freePort()),
      DATABASE_URL: `postgres://postgres@127.0.0.1:${network.port}/postgres`,
      DATABASE_POOL_SIZE: String(POOL_SIZE),
      NODE_OPTIONS,
      NODE_COMPILE_CACHE,
      SHUTDOWN_DELAY: '5s',
      // Shorter than the defaults, to keep a run short.
      DELIVERY_TIMEOUT: '2s',
      RETRY_SCHEDULE: ['200ms', ...Array<string>(40).fill('500ms')].join(','),
    });
    replicas.push(new Replica(logs, main, environment));
  }
  await Promise.all(replicas.map((replica) => replica.start()));

  const listen = `127.0.0.1:${await freePort()}`;
  const addresses = replicas.map(({ url }, n) => [`REPLICA_${n + 1}`, new URL(url).host] as const);
  const env = { LISTEN: listen, ...Object.fromEntries(addresses) };
  launch(join(logs, 'haproxy.log'), ['haproxy', '-db', '-f', HAPROXY], { env });
  const url = `http://${listen}`;
  await waitFor('HAProxy', () => isReady(url));
  return { url, replicas, network, pooler, databases };
}
