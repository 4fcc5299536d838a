/** Groups an exact decimal string for the reader's locale, and keeps every digit of it. */
export function formatMoney(amount: string, currency?: string | null, locale?: string): string {
  const [whole = '0', fraction] = amount.split('.');
  const format = new Intl.NumberFormat(locale);
  const point = format.formatToParts(0.5).find(({ type }) => type === 'decimal')?.value;
  // As text, the whole part keeps all its digits, and its sign if it is -0.
  const number = format.format(whole as `${number}`) + (fraction ? `${point}${fraction}` : '');
  return currency ? `${currency}\u00a0${number}` : number;
}
