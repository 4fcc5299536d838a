import { Moon, Sun, SunMoon } from 'lucide-react';
import { type ReactNode, useState } from 'react';

const STORAGE_KEY = 'tangguh.theme';
const THEMES = [
  ['system', SunMoon],
  ['light', Sun],
  ['dark', Moon],
] as const;

const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem(STORAGE_KEY) ?? 'system';

export function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(dataset.theme);
  const index = THEMES.findIndex(([name]) => name === theme);
  const [name, Icon] = THEMES[index] ?? THEMES[0];
  const [next] = THEMES[index + 1] ?? THEMES[0];
  const change = (): void => {
    localStorage.setItem(STORAGE_KEY, (dataset.theme = next));
    setTheme(next);
  };
  return (
    <button onClick={change}>
      <Icon />
      Theme: {name}
    </button>
  );
}
