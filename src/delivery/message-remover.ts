import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { stepsOf } from '../platform/database/steps.js';
import { chunksBySize } from '../platform/values/chunks.js';
import { eraseMessages, type ListedMessage, listMessages } from './sql/erase-messages.js';
import { pruneMessages } from './sql/prune-messages.js';

export type { ListedMessage };

const LAST_SEQ = 'SELECT coalesce(max(seq), 0) AS last FROM tangguh.messages';
/** The most that is erased at once. The endpoints' lanes are locked meanwhile. */
const BATCH = { items: 500, bytes: 4 * 2 ** 20 };
/** A delivery is counted as this many bytes, for its attempts. */
const DELIVERY_BYTES = 4096;

/** Removes messages: for an erasure, or because they are old. */
@Injectable()
export class MessageRemover {
  constructor(private readonly database: Database) {}

  /** Lists, page by page, the messages that have been written so far and are not erased. */
  async *list(): AsyncGenerator<ListedMessage[]> {
    const [{ last = '0' } = {}] = await this.database.query<{ last: string }>(LAST_SEQ);
    for (let after: string | undefined = '0'; after;) {
      const page: ListedMessage[] = await this.database.call(listMessages, after, last);
      yield page.filter(({ size }) => size !== null);
      after = page.at(-1)?.seq;
    }
  }

  /** Erases message bodies and the endpoints' responses to them. Returns the number of messages. */
  async erase(messages: readonly ListedMessage[]): Promise<number> {
    const sizeOf = ({ size, deliveries }: ListedMessage): number =>
      (size ?? 0) + deliveries * DELIVERY_BYTES;
    for (const batch of chunksBySize(messages, sizeOf, BATCH)) {
      await this.database.call(
        eraseMessages,
        batch.map(({ seq }) => seq),
      );
    }
    return messages.length;
  }

  /** Deletes the messages that were delivered before a time, and yields after each batch. */
  prune(before: string): AsyncGenerator<void> {
    return stepsOf((after) => this.database.call(pruneMessages, before, after));
  }
}
