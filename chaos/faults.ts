import { setTimeout as sleep } from 'node:timers/promises';
import type { Harm } from '../test/support/relay.ts';
import type { Random } from './random.ts';
import type { Stack } from './stack/stack.ts';

export interface Fault {
  name: string;
  /** True for routine operations, during which no sender may see a failure. */
  routine?: boolean;
  /** Injects the fault and then removes it. When this resolves, the service can recover. */
  inject(stack: Stack, random: Random): Promise<void>;
}

/** The statements that end in a commit: of events, of a projection, and of delivery attempts. */
const COMMIT_PATTERNS = [/append_events/, /COMMIT\0/, /claim_deliveries/];

const FAULTS: Fault[] = [
  {
    name: 'kill -9 of a replica',
    inject: ({ replicas }, random) => random.pick(replicas).restart('SIGKILL'),
  },
  {
    name: 'kill -9 of every replica',
    inject: async ({ replicas }) =>
      void (await Promise.all(replicas.map((r) => r.restart('SIGKILL')))),
  },
  {
    name: 'SIGSTOP of a replica',
    async inject({ replicas }, random) {
      const { child } = random.pick(replicas).process;
      child.kill('SIGSTOP');
      await sleep(random.between(1000, 7000));
      child.kill('SIGCONT');
    },
  },
  {
    name: 'SIGTERM of a replica',
    routine: true,
    inject: ({ replicas }, random) => random.pick(replicas).restart('SIGTERM'),
  },
  {
    name: 'rolling restart',
    routine: true,
    async inject({ replicas }) {
      for (const replica of replicas) await replica.restart('SIGTERM');
    },
  },
  ...(['primary', 'standby'] as const).map((which) => ({
    name: `crash of the ${which}`,
    async inject({ databases }: Stack, random: Random) {
      await databases.crash(which);
      await sleep(random.between(0, 2000));
      await databases.start(which);
      await databases.synchronous();
    },
  })),
  {
    name: 'promotion of the standby',
    async inject(stack) {
      await stack.databases.crash('primary');
      await failOver(stack);
    },
  },
  {
    // After the restart, the primary's unreplicated commits become visible, so resends of those
    // events look like duplicates.
    name: 'promotion after the primary ran alone',
    async inject(stack) {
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
    name: 'kill -9 of PgBouncer',
    async inject({ pooler }) {
      await pooler.process?.stop('SIGKILL');
      await pooler.start();
    },
  },
  aroundCommits('connections cut around commits', 'cut'),
  aroundCommits('connections silenced around commits', 'silence'),
  {
    name: 'every connection silenced',
    async inject({ network }, random) {
      network.fail('silence');
      await sleep(random.between(500, 5000));
      network.restore();
    },
  },
  {
    name: 'the database refuses writes',
    async inject({ databases }, random) {
      await databases.refuseWrites(true);
      await sleep(random.between(500, 3000));
      await databases.refuseWrites(false);
    },
  },
];

export const FAULT_KIND_COUNT = FAULTS.length;

/** Every kind of fault is chosen once before any is repeated. */
export function chooseFaults(count: number, random: Random): Fault[] {
  const faults: Fault[] = [];
  while (faults.length < count) faults.push(...random.shuffle(FAULTS));
  return faults.slice(0, count);
}

async function failOver({ databases, pooler }: Stack): Promise<void> {
  await databases.promote();
  pooler.pointAt(databases.primary.port);
  await databases.synchronous();
}

function aroundCommits(name: string, harm: Harm): Fault {
  return {
    name,
    async inject({ network }, random) {
      for (const commit of random.shuffle(COMMIT_PATTERNS)) {
        const moment = random.pick(['before', 'during', 'after', 'after'] as const);
        const missed = sleep(30_000, `no replica sent ${commit.source}`);
        const problem = await Promise.race([network.failAt(commit, moment, harm), missed]);
        if (problem) throw new Error(problem);
      }
    },
  };
}
