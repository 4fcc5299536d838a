export function reference(name: string): { $ref: string } {
  return { $ref: `#/components/schemas/${name}` };
}

export function json(schema: object): { content: Record<string, { schema: object }> } {
  return { content: { 'application/json': { schema } } };
}

export interface HeaderParameter {
  name: string;
  in: 'header';
  description: string;
  required: boolean;
  schema: { type: 'string' };
}

export function header(name: string, description: string, required = false): HeaderParameter {
  return { name, in: 'header', description, required, schema: { type: 'string' } };
}
