import { Injectable } from '@nestjs/common';
import type { ResourceKey } from '../domain/kinds/resource.js';
import { Database } from '../platform/database/database.js';
import { stepsOf } from '../platform/database/steps.js';
import { eraseMessages } from './sql/erase-messages.js';
import { pruneMessages } from './sql/prune-messages.js';

/** Selects the messages to erase. A message is selected if it matches any of the members. */
export interface MessageSubjects {
  /** The message is about one of these resources, or forwards an event about one. */
  resources?: readonly ResourceKey[];
  /** It forwards the event with one of these `seq`s. */
  events?: readonly string[];
  /** Its resource names this customer. */
  customer_id?: string;
  /** Its resource is or names one of these orders. */
  order_ids?: readonly string[];
}

/** Removes messages: for an erasure, or because they are old. */
@Injectable()
export class MessageRemover {
  constructor(private readonly database: Database) {}

  /** Erases message bodies and the endpoints' responses to them. Returns the number of messages. */
  async erase(subjects: MessageSubjects, dryRun: boolean): Promise<number> {
    const json = JSON.stringify(subjects);
    let total = 0;
    for (;;) {
      const [{ erased = 0 } = {}] = await this.database.call(eraseMessages, json, dryRun);
      total += erased;
      if (dryRun || erased === 0) return total;
    }
  }

  /** Deletes the messages that were delivered before a time, and yields after each batch. */
  prune(before: string): AsyncGenerator<void> {
    return stepsOf((after) => this.database.call(pruneMessages, before, after));
  }
}
