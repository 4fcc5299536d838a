import type { ReactNode } from 'react';
import { Dialog } from '../parts/form.js';
import { Store, useStore } from '../parts/store.js';
import { CopyButton } from '../parts/values.js';
import { session } from '../session/session.js';

/**
 * The secret is shown only once. It is kept outside the pages, so that a refresh of their data or a
 * navigation cannot close the dialog.
 */
export const newSecret = new Store<string | null>(null);
session.subscribe(() => newSecret.set(null));

export function SecretDialog(): ReactNode {
  const secret = useStore(newSecret);
  const close = (): void => newSecret.set(null);
  if (!secret) return null;
  return (
    <Dialog title="Copy the signing secret" onClose={close}>
      <div className="form">
        <p>Your receiver checks each message with it. It is shown only this once.</p>
        <p className="scope secret">
          <span>{secret}</span>
          <CopyButton text={secret} what="the secret" />
        </p>
        <div className="row">
          <button className="primary" onClick={close}>
            I have stored it
          </button>
        </div>
      </div>
    </Dialog>
  );
}
