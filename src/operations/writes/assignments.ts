import { Injectable } from '@nestjs/common';
import type { Fields } from '../../domain/kinds/fact.js';
import type { Mode } from '../../domain/kinds/mode.js';
import { type Resource, type ResourceKey, resourceKey } from '../../domain/kinds/resource.js';
import { noSuchResource, ResourceRepository } from '../../domain/queries/resource.repository.js';
import type { Sql } from '../../platform/database/sql.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { instantAt } from '../../platform/values/instant.js';
import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import { WriteLog } from './write-log.js';
import type { Writer } from './writer.js';
import type { Assigning } from './writes.dto.js';

/** Beside the one that paid it, an invoice may have payments that were declined. */
const MAX_PAYMENTS_SEARCHED = 100;

/** Gives payments and invoices to orders. */
@Injectable()
export class Assignments {
  constructor(
    private readonly log: WriteLog,
    private readonly resources: ResourceRepository,
    private readonly clock: Clock,
  ) {}

  assign(key: ResourceKey, { order_id, note }: Assigning, by: Writer): Promise<Resource> {
    return this.log.transaction(by, key.id, async (writing) => {
      const { sql, batch } = writing;
      const { resource, own } = await batch.read(key);
      if (!resource) throw noSuchResource(key);
      const earlier = own.assignment;
      if (earlier?.fields.order_id === order_id) return resource;

      const order = await this.resources.find(sql, resourceKey('order', '', order_id));
      const mode = (order?.mode ?? this.log.modeFor(order_id)) as Mode;
      if (mode !== resource.mode) {
        const problem = `this ${key.kind} is ${resource.mode}, and order ${excerpt(order_id)} is ${mode}`;
        throw new Refusal('conflict', problem);
      }

      const fields = { ...earlier?.fields, ...(await this.guessedLink(sql, resource)), order_id };
      const decision = { type: 'assignment', turn: (earlier?.turn ?? 0) + 1 } as const;
      const fact = { time: instantAt(this.clock.now()), fields, decision };
      const type = key.kind === 'payment' ? 'payment.assigned' : 'invoice.assigned';
      await this.log.apply(writing, { type, mode, resource: key, order_id, fact, note });
      return batch.resultFor(key) as Resource;
    });
  }

  /** Two that were taken for the same money must stay linked in different orders, or it would count twice. */
  private async guessedLink(sql: Sql, resource: Resource): Promise<Fields> {
    if (resource.match_amount === null) return {};
    if (resource.kind === 'payment') return { invoice_id: resource.invoice_id ?? undefined };
    const payments = await this.resources.firstMembersOf(sql, resource, MAX_PAYMENTS_SEARCHED);
    return { payment_id: payments.find(({ match_amount }) => match_amount !== null)?.id };
  }
}
