import { Injectable } from '@nestjs/common';
import type { Address, Fact } from '../../domain/kinds/fact.js';
import { Database } from '../../platform/database/database.js';
import type { LookupTarget } from '../../providers/reading.js';
import type { LookupSource } from '../lookup.js';
import { factsForLookup } from '../sql/facts-for-lookup.js';

/**
 * Reads what earlier events said of where an object is. That is kept in their facts, which outlast
 * their bodies, so whatever prompts a lookup needs to give only a type and an id.
 */
@Injectable()
export class AddressRepository {
  constructor(private readonly database: Database) {}

  async find(source: LookupSource, { type, id }: LookupTarget): Promise<Address[]> {
    if (!source.provider.api.addressOf) return [];
    const subject = type === 'order' ? source.orderPrefix + id : id;
    const rows = await this.database.call(factsForLookup, source.name, type, id, subject);
    return rows
      .flatMap(({ facts }) => JSON.parse(facts ?? '[]') as Fact[])
      .flatMap(({ address }) => address ?? []);
  }
}
