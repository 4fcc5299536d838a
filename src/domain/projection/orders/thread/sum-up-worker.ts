import { on } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { chunksOf } from '../../../../platform/values/chunks.js';
import type { StoredMovement } from '../../../kinds/movement.js';
import type { Member } from '../../../resolve/money/share.js';
import type { OwnOrder } from '../../../resolve/order/own-order.js';
import type { Summary } from '../../../resolve/order/summary.js';
import type { MovementChanges } from '../../movement-changes.js';
import { sumUp } from '../sum-up.js';

// The thread that `SumUpThread` starts. Lists travel in pages, as copying a long one would block its receiver.

const PAGE = 2000;

/** The message with `own` is the last. */
export interface Question {
  members?: Member[];
  stored?: StoredMovement[];
  own?: OwnOrder;
}

/** The message with `summary` is the last. */
export type Answer = Partial<MovementChanges> & { summary?: Summary };

const port = parentPort as MessagePort;
const answer = (message: Answer): void => port.postMessage(message);
const members: Member[] = [];
const stored: StoredMovement[] = [];

for await (const [question] of on(port, 'message') as AsyncIterable<[Question]>) {
  members.push(...(question.members ?? []));
  stored.push(...(question.stored ?? []));
  if (!question.own) continue;
  const { summary, changes } = sumUp(question.own, members, stored);
  for (const dropped of chunksOf(changes.dropped, PAGE)) answer({ dropped });
  for (const added of chunksOf(changes.added, PAGE)) answer({ added });
  answer({ summary });
}
