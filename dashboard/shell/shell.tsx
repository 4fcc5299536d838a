import { Menu } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { Notices } from '../parts/notices.js';
import { Brand } from './brand.js';
import { ErrorBoundary } from './error-boundary.js';
import { Navigation } from './navigation.js';
import { SearchBox } from './search-box.js';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const [menuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);

  // Navigation loads no document, so the focus has to be moved for keyboard and screen reader
  // users.
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    setMenuOpen(false);
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <div className="shell">
      <button className="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <aside className={menuOpen ? 'open' : undefined}>
        <div className="row">
          <Brand />
          <button
            className="icon"
            aria-label="Menu"
            aria-controls="menu"
            aria-expanded={menuOpen}
            onClick={() => setMenuOpen(!menuOpen)}
          >
            <Menu />
          </button>
        </div>
        <Navigation />
      </aside>
      <div className="content">
        <SearchBox />
        <main ref={main} tabIndex={-1} className="stack">
          <ErrorBoundary key={path}>{children}</ErrorBoundary>
        </main>
      </div>
      <Notices />
    </div>
  );
}
