// Writes schemas as TypeScript. Generator libraries do this through the compiler API of TypeScript 5.
import { type ApiDocument, nameOf, type Schema } from './document.ts';

export function comment(text?: string): string {
  return text ? `/** ${text.replaceAll('*/', '*\\/').replaceAll(/\s+/g, ' ')} */\n` : '';
}

/** `prefix` goes before the name of each schema that is referred to. */
export function typeOf(schema: Schema, prefix = ''): string {
  const type = plainTypeOf(schema, prefix);
  return schema.nullable ? `${type} | null` : type;
}

export function membersOf({ properties = {}, required = [] }: Schema, prefix = ''): string {
  const members = Object.entries(properties).map(([name, member]) => {
    const key = JSON.stringify(name) + (required.includes(name) ? '' : '?');
    return `${comment(member.description)}${key}: ${typeOf(member, prefix)};\n`;
  });
  return `{\n${members.join('')}}`;
}

function plainTypeOf(schema: Schema, prefix: string): string {
  const nested = (inner: Schema): string => `(${typeOf(inner, prefix)})`;
  if (schema.$ref) return prefix + nameOf(schema.$ref);
  if (schema.enum) {
    const words = schema.enum.filter((word) => word !== null);
    return words.map((word) => JSON.stringify(word)).join(' | ');
  }
  if (schema.allOf) return schema.allOf.map(nested).join(' & ');
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return choices.map(nested).join(' | ');

  switch (schema.type) {
    case 'string': {
      // A pattern that only fixes the first word, such as `^raw\.`, lets a union be narrowed.
      const start = schema.pattern?.match(/^\^(\w+)\\\.$/)?.[1];
      return start ? `\`${start}.\${string}\`` : 'string';
    }
    case 'integer':
    case 'number':
      return 'number';
    case 'boolean':
      return 'boolean';
    case 'array':
      return `${nested(schema.items ?? {})}[]`;
    case 'object': {
      const others = schema.additionalProperties;
      const map = `Record<string, ${typeof others === 'object' ? nested(others) : 'unknown'}>`;
      if (!schema.properties) return map;
      return membersOf(schema, prefix) + (others ? ` & ${map}` : '');
    }
    case undefined:
      return 'unknown';
    default:
      throw new Error(`a schema has the unknown type ${schema.type}`);
  }
}

export function writeSchemas({ components }: ApiDocument): string {
  return Object.entries(components.schemas)
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(
      ([name, schema]) => `${comment(schema.description)}export type ${name} = ${typeOf(schema)};`,
    )
    .join('\n\n');
}
