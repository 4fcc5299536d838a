import { setTimeout as sleep } from 'node:timers/promises';
import type { Harm } from '../../test/support/relay.ts';
import type { Stack } from '../stack/stack.ts';
import type { Fault, Scene } from './fault.ts';

/** The statements that end in a commit: of events, of a projection, and of delivery attempts. */
const COMMIT_PATTERNS = [/append_events/, /COMMIT\0/, /claim_deliveries/];

/** Processes that end or freeze, and connections that fail. */
export const CRASHES: Fault[] = [
  {
    name: 'kill-replica',
    inject: ({ stack, random }) => random.pick(stack.replicas).restart('SIGKILL'),
  },
  {
    name: 'kill-all-replicas',
    async inject({ stack, probes }) {
      const restarts = stack.replicas.map((replica) => replica.restart('SIGKILL'));
      {
        using _ = probes.excuseAll();
        await Promise.any(restarts);
      }
      await Promise.all(restarts);
    },
  },
  {
    name: 'freeze-replica',
    async inject({ stack, probes, random }) {
      using _ = probes.excuseClaimed();
      await random.pick(stack.replicas).freeze(random.between(1000, 7000));
    },
  },
  {
    name: 'stop-replica',
    unnoticed: true,
    inject: ({ stack, random }) => random.pick(stack.replicas).restart('SIGTERM'),
  },
  {
    name: 'rolling-restart',
    unnoticed: true,
    async inject({ stack }) {
      for (const replica of stack.replicas) await replica.restart('SIGTERM');
    },
  },
  ...(['primary', 'standby'] as const).map((which) => ({
    name: `crash-${which}`,
    outage: true,
    async inject({ stack: { databases }, random }: Scene) {
      await databases.crash(which);
      await sleep(random.between(0, 2000));
      await databases.start(which);
      await databases.synchronous();
    },
  })),
  {
    name: 'promotion',
    outage: true,
    async inject({ stack }) {
      await stack.databases.crash('primary');
      await failOver(stack);
    },
  },
  {
    // After the restart, the primary's unreplicated commits become visible, so resends of those
    // events look like duplicates.
    name: 'promotion-after-alone',
    outage: true,
    async inject({ stack }) {
      const { databases } = stack;
      await databases.crash('standby');
      await sleep(500);
      await databases.crash('primary');
      await databases.start('primary');
      await sleep(2000);
      await databases.crash('primary');
      await databases.start('standby');
      await failOver(stack);
    },
  },
  {
    name: 'kill-pgbouncer',
    outage: true,
    async inject({ stack: { pooler } }) {
      await pooler.process?.stop('SIGKILL');
      await pooler.start();
    },
  },
  aroundCommits('cut'),
  aroundCommits('silence'),
  {
    name: 'silence-network',
    outage: true,
    async inject({ stack: { network }, random }) {
      network.fail('silence');
      await sleep(random.between(500, 5000));
      network.restore();
    },
  },
  {
    name: 'refuse-writes',
    outage: true,
    async inject({ stack: { databases }, random }) {
      await databases.refuseWrites(true);
      await sleep(random.between(500, 3000));
      await databases.refuseWrites(false);
    },
  },
];

async function failOver({ databases, pooler }: Stack): Promise<void> {
  await databases.promote();
  pooler.pointAt(databases.primary.port);
  await databases.synchronous();
}

function aroundCommits(harm: Harm): Fault {
  return {
    name: `${harm}-commits`,
    async inject({ stack: { network }, probes, random }) {
      for (const commit of random.shuffle(COMMIT_PATTERNS)) {
        const moment = random.pick(['before', 'during', 'after', 'after'] as const);
        const missed = sleep(30_000, `no replica sent ${commit.source}`);
        const problem = await Promise.race([network.failAt(commit, moment, harm), missed]);
        if (problem) throw new Error(problem);
        if (harm === 'silence' && moment !== 'after') probes.excuseClaimed();
      }
    },
  };
}
