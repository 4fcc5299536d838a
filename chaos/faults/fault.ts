import type { Findings } from '../check/findings.ts';
import type { Orders } from '../orders.ts';
import type { Random } from '../random.ts';
import type { Receiver } from '../receiver.ts';
import type { Senders } from '../senders.ts';
import type { Stack } from '../stack/stack.ts';
import type { FeedReader } from '../watch/feed-reader.ts';
import type { Gauges } from '../watch/gauges.ts';
import type { Probes } from '../watch/probes.ts';

/** What a fault can act on, and where it reports. */
export interface Scene {
  stack: Stack;
  senders: Senders;
  receivers: Receiver[];
  orders: Orders;
  probes: Probes;
  feed: FeedReader;
  gauges: Gauges;
  findings: Findings;
  random: Random;
  /** The number of ordinary events in the run. A fault's size follows it. */
  events: number;
  /** Set if the run began on a database of format 1. */
  upgrade?: {
    begin(scene: Scene): Promise<void>;
    isComplete(): Promise<boolean>;
    ended?: Promise<string>;
  };
}

export interface Fault {
  /** What `--only` calls it. */
  name: string;
  /** True if no sender may see a failure during it. */
  unnoticed?: boolean;
  /** True if it takes the database away. Orders may then wait until every replica takes events again. */
  outage?: boolean;
  /** Injects the fault and then removes it. When this resolves, the service can recover. */
  inject(scene: Scene): Promise<void>;
}
