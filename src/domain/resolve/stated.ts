import type { Fact, Fields } from '../kinds/fact.js';

/** Collects field values from facts, highest first. The first fact to state a field sets it. */
export class StatedValues {
  readonly fields: Fields = {};
  readonly metadata = new Map<string, string>();
  private metadataIsWhole = false;

  /** Whether `fact` states something that no higher fact has. */
  lacks({ fields, metadata, mergeMetadata }: Fact): boolean {
    let name: keyof Fields;
    for (name in fields) {
      if (fields[name] !== undefined && this.fields[name] === undefined) return true;
    }
    if (!metadata || this.metadataIsWhole) return false;
    return !mergeMetadata || Object.keys(metadata).some((key) => !this.metadata.has(key));
  }

  fillFrom({ fields, metadata, mergeMetadata }: Fact): void {
    const own: Record<string, unknown> = this.fields as Record<string, unknown>;
    let name: keyof Fields;
    for (name in fields) {
      if (fields[name] !== undefined && own[name] === undefined) own[name] = fields[name];
    }
    if (!metadata || this.metadataIsWhole) return;
    for (const [key, value] of Object.entries(metadata)) {
      if (!this.metadata.has(key)) this.metadata.set(key, value);
    }
    this.metadataIsWhole = !mergeMetadata;
  }
}
