import type { Random } from '../../random.ts';
import type { History } from '../history.ts';

/** A webhook, before it has an id and a signature. */
export interface Draft {
  at: number;
  type: string;
  body(eventId: string): object;
}

/** What a renderer gets beside the thing to tell of. `random` chooses among a sender's layouts. */
export interface Context extends Pick<History, 'orderId' | 'currency'> {
  random: Random;
}
