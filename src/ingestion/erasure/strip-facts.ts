import { createHmac } from 'node:crypto';
import type { Fact, Metadata } from '../../domain/kinds/fact.js';

/**
 * Removes the metadata from facts. Events of one second can be ordered by comparing their metadata with
 * each other's `previous`, so a keyed hash replaces it there, and that order stays. The key is then forgotten.
 */
export function stripFacts(facts: readonly Fact[], key: Buffer): Fact[] {
  const tagged = (metadata: Metadata | undefined): { metadata_tag?: string } => {
    if (!metadata) return {};
    const hash = createHmac('sha256', key).update(JSON.stringify(metadata));
    return { metadata_tag: hash.digest('base64url').slice(0, 16) };
  };
  return facts.map((fact) => {
    const { fields, metadata, previous } = fact;
    const bare = { ...fact, metadata: metadata && {} };
    if (!previous) return bare;
    return {
      ...bare,
      fields: { ...fields, ...tagged(metadata) },
      previous: { fields: { ...previous.fields, ...tagged(previous.metadata) } },
    };
  });
}
