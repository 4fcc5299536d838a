import { useMutation } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { refreshAfterWrite } from '../api/queries.js';
import { sentence } from '../format/words.js';
import { Dialog, Form } from './form.js';
import { announce, type Notice } from './notices.js';

interface ActionProps {
  name: string;
  icon?: LucideIcon;
  look?: 'primary' | 'danger';
  /** A confirmation dialog to show first. `run` gets the form fields in its `body`. */
  ask?: { title: string; body: ReactNode; submit?: string };
  run(form: FormData): Promise<Notice | void>;
}

/** A button that calls the API, says how it went, and refreshes the page. */
export function Action({ name, icon: Icon, look, ask, run }: ActionProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const action = useMutation({
    mutationFn: run,
    onSuccess(notice) {
      setAsking(false);
      if (notice) announce(notice);
      refreshAfterWrite();
    },
    onError(error) {
      if (!asking) announce({ tone: 'bad', text: sentence(error.message) });
    },
  });
  const start = (): void => {
    if (action.isPending) return;
    action.reset();
    if (ask) setAsking(true);
    else action.mutate(new FormData());
  };
  const close = (): void => setAsking(false);

  return (
    <>
      <button type="button" className={look} aria-busy={action.isPending} onClick={start}>
        {Icon && <Icon />}
        {name}
      </button>
      {ask && asking && (
        <Dialog title={ask.title} onClose={close}>
          <Form
            submit={ask.submit ?? name}
            danger={look === 'danger'}
            action={action}
            onCancel={close}
          >
            {ask.body}
          </Form>
        </Dialog>
      )}
    </>
  );
}
