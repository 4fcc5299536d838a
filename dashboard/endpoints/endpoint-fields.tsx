import type { ReactNode } from 'react';
import type { Endpoint, NewEndpoint } from '../../client/src/index.js';
import { Field } from '../parts/form.js';
import { MODE_NAMES } from './mode.js';

export function EndpointFields({ endpoint }: { endpoint?: Endpoint }): ReactNode {
  return (
    <>
      <Field label="URL">
        <input
          name="url"
          type="url"
          required
          placeholder="https://shop.example/webhooks"
          defaultValue={endpoint?.url}
        />
      </Field>
      <Field label="Description">
        <input
          name="description"
          placeholder="Optional"
          defaultValue={endpoint?.description ?? ''}
        />
      </Field>
      <Field
        label="Event types"
        hint="Such as order.fulfillable, invoice.* or raw.stripe.*. Empty means every change."
      >
        <input
          name="event_types"
          spellCheck={false}
          autoCapitalize="off"
          defaultValue={endpoint?.event_types?.join(', ')}
        />
      </Field>
      <Field
        label="Mode"
        hint="By default, a server that has had a live source sends only live data."
      >
        <select name="mode" defaultValue={endpoint?.mode ?? ''}>
          <option value="">Default</option>
          {Object.entries(MODE_NAMES).map(([mode, name]) => (
            <option key={mode} value={mode}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      <div className="pair">
        <Field label="Requests at once">
          <input
            name="max_concurrency"
            type="number"
            min={1}
            placeholder="Default"
            required={!!endpoint}
            defaultValue={endpoint?.max_concurrency}
          />
        </Field>
        <Field label="Requests a second">
          <input
            name="rate_limit"
            type="number"
            min={1}
            placeholder="No limit"
            defaultValue={endpoint?.rate_limit ?? ''}
          />
        </Field>
      </div>
      <label className="check">
        <input
          type="checkbox"
          name="retry_client_errors"
          defaultChecked={endpoint?.retry_client_errors}
        />
        Try again after a 4xx answer too
      </label>
    </>
  );
}

export function endpointOf(form: FormData): NewEndpoint {
  const types = String(form.get('event_types')).match(/[^\s,]+/g);
  const number = (name: string): number | undefined =>
    form.get(name) ? Number(form.get(name)) : undefined;
  return {
    url: String(form.get('url')),
    description: String(form.get('description')).trim() || null,
    event_types: types,
    mode: (form.get('mode') || null) as Endpoint['mode'],
    max_concurrency: number('max_concurrency'),
    rate_limit: number('rate_limit') ?? null,
    retry_client_errors: form.has('retry_client_errors'),
  };
}
