import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { keyText, type Resource, type ResourceKey } from '../../kinds/resource.js';
import { noSuchResource, ResourceRepository } from '../resource.repository.js';
import { Waiters } from './waiters.js';

/** Waits for one resource. */
@Injectable()
export class ResourceWaiter {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourceRepository,
    private readonly waiters: Waiters,
  ) {}

  /** Gives it once it has a higher revision, or as it is at the end of the time. A removal ends the wait too. */
  async after(key: ResourceKey, revision: number, milliseconds: number): Promise<Resource> {
    let existed = false;
    const resource = await this.waiters.wait({
      milliseconds,
      topics: [keyText(key)],
      name: keyText(key),
      read: () => this.database.connection((sql) => this.resources.find(sql, key)),
      isNews: (found) => {
        existed ||= found !== undefined;
        return found ? found.revision > revision : existed;
      },
    });
    if (resource) return resource;
    throw noSuchResource(key);
  }
}
