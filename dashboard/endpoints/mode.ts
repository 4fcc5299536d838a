import type { Endpoint } from '../../client/src/index.js';

export const MODE_NAMES = { live: 'Live only', test: 'Test only', all: 'Live and test' };

export const PASSED_OVER =
  'It names no mode, so it gets nothing from test sources. Edit it, and choose the mode that it should have.';

export function modeOf({ mode, passed_over }: Endpoint): string {
  if (mode) return MODE_NAMES[mode];
  return passed_over ? 'Default: no test messages' : 'Default';
}
