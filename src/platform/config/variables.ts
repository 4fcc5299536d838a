import { existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The process's environment, over the `.env` file of the working directory. */
export function readEnvironment(): Environment {
  const given = process.env.RAW_ENV_FILE === 'true' ? parseRawValues(process.env) : process.env;
  return { ...(existsSync('.env') ? readEnvFile('.env') : {}), ...given };
}

export function readEnvFile(path: string): Environment {
  // `parseEnv` would take a byte order mark as part of the first name, so the decoder removes it.
  return parseLines(new TextDecoder().decode(readFileSync(path)));
}

function parseLines(text: string): Environment {
  // `parseEnv` knows no lone CR. After an empty value with a trailing space, it would take the next
  // line as that value.
  return parseEnv(text.replace(/\r\n?/g, '\n').replace(/=[ \t]+$/gm, '='));
}

/** Reads values that were copied from the lines of an `.env` file, with their quotes and comments. */
function parseRawValues(raw: Environment): Environment {
  return Object.fromEntries(
    Object.entries(raw).map(([name, text = '']) => [name, parseLines(`VALUE=${text}\n`).VALUE]),
  );
}

/** Its message names the setting, and never repeats a value, which could be a secret. */
export class SettingError extends Error {}

/** One type of value. `read` gives `undefined` for text that is not of it. */
export interface Format<Value> {
  expected: string;
  read(text: string): Value | undefined;
}

/** An empty variable counts as unset, as it does in a Compose file. */
export function setting<Value>(
  environment: Environment,
  name: string,
  format: Format<Value>,
): Value | undefined {
  const text = environment[name]?.trim();
  if (!text) return undefined;
  const value = format.read(text);
  if (value === undefined) throw new SettingError(`${name} must be ${format.expected}`);
  return value;
}
