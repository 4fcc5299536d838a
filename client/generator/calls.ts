// Writes each operation twice: as a method's type, and as the route that the method is made from.
import type { Route } from '../src/route.ts';
import { type ApiDocument, type Operation, type Parameter, propertiesOf } from './document.ts';
import { comment, membersOf, typeOf } from './types.ts';

const JSON_TYPE = 'application/json';
const STREAM = 'Promise<ReadableStream<Uint8Array>>';
const PREFIX = 'schemas.';

interface Call {
  group: string;
  name: string;
  signature: string;
  route: Route;
}

const optionOf = ({ name, in: place }: Parameter): string =>
  place === 'header' ? name.toLowerCase().replaceAll('-', '_') : name;
const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function optionsOf(parameters: Parameter[], common: string): string {
  if (parameters.length === 0) return `options?: ${common}`;
  const required = parameters.filter((each) => each.required).map(optionOf);
  const properties = Object.fromEntries(
    parameters.map((each) => [optionOf(each), { description: each.description, ...each.schema }]),
  );
  const members = membersOf({ properties, required }, PREFIX);
  return `options${required.length > 0 ? '' : '?'}: ${common} & ${members}`;
}

/** The call of one operation, and those that build on it: `all`, `csv`, `follow` and `waitFor`. */
function callsOf(
  document: ApiDocument,
  method: string,
  path: string,
  operation: Operation,
): Call[] {
  const { operationId, summary, requestBody, responses, security } = operation;
  const [, title, name] = operationId.match(/^(\w+)_(\w+)$/) ?? [];
  if (!title || !name) throw new Error(`the operation id ${operationId} is not Group_name`);
  const group = title.charAt(0).toLowerCase() + title.slice(1);

  const [bodyType, body] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  // A call without a token is authenticated by a signature, which covers the body's exact bytes.
  const asBytes = bodyType !== JSON_TYPE || !security;
  const inBody = propertiesOf(document, body?.schema);
  const answers =
    Object.entries(responses).find(([status]) => status[0] === '2')?.[1].content ?? {};
  const json = answers[JSON_TYPE]?.schema;
  const parameters = (operation.parameters ?? []).filter(
    (each) =>
      each.in !== 'path' &&
      !(each.in === 'query' && each.name in inBody) &&
      !(each.name === 'format' && 'text/csv' in answers),
  );
  const headers = parameters.filter((each) => each.in === 'header');

  const leading = [...path.matchAll(/\{(\w+)}/g)].map(([, id]) => `${id}: string`);
  if (body) {
    const type = asBytes ? 'string | Uint8Array' : typeOf(body.schema, PREFIX);
    const mayBeLeftOut = !requestBody?.required && !parameters.some((each) => each.required);
    leading.push(`body${mayBeLeftOut ? '?' : ''}: ${type}`);
  }

  const calls: Call[] = [];
  const add = (
    called: string,
    about: string | undefined,
    gives: Route['gives'],
    result: string,
    { without = [] as string[], common = 'CallOptions', more = [] as string[] } = {},
  ): void => {
    const options = optionsOf(
      parameters.filter((each) => !without.includes(each.name)),
      common,
    );
    const list = [...leading, ...more, options].join(', ');
    const route: Route = {
      method: method.toUpperCase(),
      path,
      gives,
      body: bodyType,
      headers: headers.length > 0 ? headers.map((each) => each.name.toLowerCase()) : undefined,
      public: security ? undefined : true,
    };
    calls.push({
      group,
      name: called,
      route,
      signature: `${comment(about)}${called}(${list}): ${result};`,
    });
  };
  const has = (wanted: string): boolean => parameters.some((each) => each.name === wanted);
  const beside = (word: string): string =>
    ['list', 'get'].includes(name) ? word : word + capital(name);

  if (!json) {
    if ('text/plain' in answers) add(name, summary, 'text', 'Promise<string>');
    else if (Object.keys(answers).length > 0) add(name, summary, 'stream', STREAM);
    else add(name, summary, 'nothing', 'Promise<void>');
    return calls;
  }

  const answer = typeOf(json, PREFIX);
  add(name, summary, 'json', `Promise<${answer}>`);

  const { data, next_cursor } = propertiesOf(document, json);
  if (method === 'get' && data?.items && next_cursor && has('cursor')) {
    const item = typeOf(data.items, PREFIX);
    if (has('wait')) {
      const about = 'Gives each change as it comes, until the signal aborts';
      const options = { without: ['wait', 'cursor'], common: 'FollowOptions' };
      add('follow', about, 'feed', `AsyncGenerator<Followed<${item}>, void>`, options);
    } else {
      add(
        beside('all'),
        `${summary}, through every page`,
        'items',
        `AsyncGenerator<${item}, void>`,
      );
    }
  }
  if ('text/csv' in answers) {
    add(beside('csv'), `${summary}, as CSV`, 'csv', STREAM, { without: ['limit', 'cursor'] });
  }
  if (has('after_revision')) {
    add(
      'waitFor',
      'Waits until it exists and `holds` is true of it',
      'awaited',
      `Promise<${answer}>`,
      {
        without: parameters.map((each) => each.name),
        common: 'WaitOptions',
        more: [`holds: (resource: ${answer}) => unknown`],
      },
    );
  }
  return calls;
}

export function writeCalls(document: ApiDocument): string {
  const calls = Object.entries(document.paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, each]) => callsOf(document, method, path, each)),
  );
  const fullName = ({ group, name }: Call): string => `${group}.${name}`;
  for (const [name, same] of Map.groupBy(calls, fullName)) {
    if (same.length > 1) throw new Error(`two calls would be named ${name}`);
  }
  calls.sort((a, b) => (fullName(a) < fullName(b) ? -1 : 1));

  const each = (write: (call: Call) => string, separator: string): string =>
    [...Map.groupBy(calls, ({ group }) => group)]
      .map(([group, own]) => `${group}: {\n${own.map(write).join(separator)}\n}`)
      .join(',\n');
  const signatures = each(({ signature }) => signature, '\n');
  const helpers = ['CallOptions', 'Followed', 'FollowOptions', 'WaitOptions'];
  return `import type { ${helpers.filter((name) => signatures.includes(name))} } from '../options.js';
    import type { Route } from '../route.js';
    import type * as schemas from './schemas.js';

    export interface Calls {\n${signatures}\n}

    export const ROUTES: Record<keyof Calls, Record<string, Route>> = {
    ${each(({ name, route }) => `${name}: ${JSON.stringify(route)}`, ',\n')}\n};`;
}
