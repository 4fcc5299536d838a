import type { ResourceKey } from '../kinds/resource.js';

/** A batch cannot go on as it is. `keys` are the resources that are the cause, as far as that is known. */
export class HeldUp extends Error {
  constructor(
    message: string,
    readonly keys: readonly ResourceKey[] = [],
  ) {
    super(message);
  }
}
