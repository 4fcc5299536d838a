import { Component, type ReactNode } from 'react';
import { Callout } from '../parts/layout.js';

/** Keeps the menu and the search box working when a page fails to render. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    const reload = <button onClick={() => location.reload()}>Reload</button>;
    return (
      <Callout tone="bad" title="This page could not be shown" actions={reload}>
        If Tangguh was upgraded, a reload helps. The browser's console has the cause.
      </Callout>
    );
  }
}
