import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import * as formats from '../platform/config/formats.js';
import { readDecimal } from '../platform/values/decimal.js';
import { writeJson } from '../platform/values/json.js';
import { messageOf } from '../platform/values/refusal.js';
import { excerpt } from '../platform/values/text.js';
import { Payload } from '../providers/payload.js';
import type { Source } from '../providers/source.js';
import { Client } from './client.js';
import type { Output } from './output.js';
import { refuseLive } from './refuse-live.js';

export interface SendOptions {
  order?: string;
  amount?: string;
  currency?: string;
  type?: string;
  live?: boolean;
}

interface Answer {
  ok?: boolean;
  reason?: string;
  event_id?: string;
  details?: string;
}

export async function send(
  output: Output,
  sourceName: string,
  fileOrType: string,
  options: SendOptions,
): Promise<void> {
  const client = await Client.fromEnvironment();
  const source = client.sources.named(sourceName);
  const { name, provider, secrets } = source;
  if (!provider.sign) throw new Error(`the module of ${name} has no sign function`);

  const now = Math.floor(Date.now() / 1000);
  const isFile = existsSync(fileOrType);
  const bytes = isFile
    ? fileBody(fileOrType, options)
    : exampleBody(source, fileOrType, options, now);
  const [secret = ''] = secrets.values();
  const { body, headers } = provider.sign(bytes, secret, now, isFile ? options.type : fileOrType);
  if (!isFile && !options.live) {
    const advice = 'Send it to a source with MODE=test, or add --live';
    await refuseLive(client, source, new Payload(body, headers, 'webhook'), advice);
  }
  for (const [header, value] of Object.entries(headers)) {
    if (/[^\t\x20-\xff]/.test(value))
      throw new Error(`${excerpt(value)} cannot be sent as the header ${header}`);
  }
  const response = await client.fetch(`/webhooks/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
  });

  const answer = (await response.json().catch(() => ({}))) as Answer;
  const { reason = response.statusText, event_id, details } = answer;
  const summary = [response.status, reason, event_id].filter(Boolean).join(' ');
  output.result(
    { status: response.status, ...answer },
    details ? `${summary}: ${details}` : summary,
  );
  if (!response.ok || reason === 'quarantined') output.problemsFound();
  if (source.confirm && reason === 'queued') {
    output.say(`${name} confirms each notification, so what counts is what the provider answers.`);
  }
}

function fileBody(path: string, { order, amount, currency }: SendOptions): Buffer {
  if ((order ?? amount ?? currency) === undefined) return readFileSync(path);
  throw new Error('--order, --amount and --currency are for a made-up event; a file goes as it is');
}

function exampleBody(source: Source, type: string, options: SendOptions, now: number): Buffer {
  const unique = randomBytes(8).toString('hex');
  const amount = readDecimal(options.amount?.trim() ?? '100');
  if (!amount) throw new Error('--amount must be a number in major units, such as 89000 or 19.99');
  const currency = options.currency ? formats.currency.read(options.currency) : source.currency;
  if (options.currency && !currency)
    throw new Error(`--currency must be ${formats.currency.expected}`);
  if (/\.(nd)?json$|^\.{0,2}[\\/]/i.test(type)) throw new Error(`there is no file ${type}`);
  if (!source.provider.example)
    throw new Error(`there is no file ${type}, and no example function`);

  const { mode, versions, confirm } = source;
  const orderId = options.order ?? `order-${unique.slice(0, 6)}`;
  const given = { mode, versions, confirm, currency, now, unique, orderId, amount };
  try {
    return Buffer.from(writeJson(source.provider.example(type, given)));
  } catch (error) {
    throw new Error(`no such file, and ${messageOf(error)}`, { cause: error });
  }
}
