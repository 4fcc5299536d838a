export interface Token {
  text: string;
  role?: 'key' | 'string' | 'literal';
}

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[{]\s*[\]}]|[[\]{},:]|[^\s[\]{},:"]+/gs;

/**
 * Indents JSON text without parsing it, so that no digit, escape or repeated key is lost. It stops
 * after about `maxLength` characters, and accepts truncated JSON.
 */
export function indentJson(json: string, maxLength: number): { tokens: Token[]; whole: boolean } {
  const tokens: Token[] = [];
  let depth = 0;
  let length = 0;
  const newLine = (step: number): string => `\n${'  '.repeat((depth = Math.max(0, depth + step)))}`;
  const layOut = (text: string): Token => {
    if (text === '{' || text === '[') return { text: text + newLine(1) };
    if (text === '}' || text === ']') return { text: newLine(-1) + text };
    if (text === ',') return { text: text + newLine(0) };
    if (text === ':') return { text: ': ' };
    if (/^[[{]/.test(text)) return { text: text.replace(/\s+/, '') };
    return { text, role: text.startsWith('"') ? 'string' : 'literal' };
  };

  for (const [text] of json.slice(0, maxLength).matchAll(TOKENS)) {
    if (length > maxLength) return { tokens, whole: false };
    const last = tokens.at(-1);
    if (text === ':' && last) last.role = 'key';
    const token = layOut(text);
    tokens.push(token);
    length += token.text.length;
  }
  return { tokens, whole: json.length <= maxLength };
}

/** The text of one member of a JSON object. */
export function memberText(json: string, name: string): string {
  const key = JSON.stringify(name);
  let depth = 0;
  let start: number | undefined;
  let previous = '';
  for (const { 0: text, index } of json.matchAll(TOKENS)) {
    if (depth === 1 && start !== undefined && /^[,}]/.test(text)) return json.slice(start, index);
    if (depth === 1 && text === ':' && previous === key) start = index + 1;
    if (text === '{' || text === '[') depth++;
    if (text === '}' || text === ']') depth--;
    previous = text;
  }
  return '';
}
