import { ADMIN_TOKEN } from '../../test/support/environment.ts';
import type { Fields } from '../stories.ts';
import type { Findings } from './findings.ts';
import { COMPARED, difference } from './model.ts';

export type Resource = Record<string, unknown> & { id: string; revision: number };

async function read<Answer>(url: string): Promise<Answer> {
  const answer = await fetch(url, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } });
  if (!answer.ok) throw new Error(`${url} answered ${answer.status}`);
  return (await answer.json()) as Answer;
}

export async function hasNoBacklog(url: string): Promise<boolean> {
  const stats = await read<{ backlogs: Record<string, { size: number }> }>(`${url}/v1/stats`);
  return Object.values(stats.backlogs).every(({ size }) => size === 0);
}

/** Checks every resource that the API lists against the model, and gives them. */
export async function checkState(
  url: string,
  states: Map<string, Fields>,
  findings: Findings,
): Promise<Resource[]> {
  const resources: Resource[] = [];
  for (const kind of Object.keys(COMPARED)) {
    for (let cursor: string | null = ''; cursor !== null;) {
      const page: { data: Resource[]; next_cursor: string | null } = await read(
        `${url}/v1/${kind}s?limit=200${cursor && `&cursor=${cursor}`}`,
      );
      resources.push(...page.data);
      cursor = page.next_cursor;
    }
  }

  const missing = new Set(states.keys());
  for (const resource of resources) {
    const state = states.get(resource.id);
    const problem = state ? difference(state, resource) : 'should not exist';
    if (problem) findings.wrong.push(`${resource.id} ${problem}`);
    else if (!missing.has(resource.id)) findings.doubled.push(`${resource.id} is listed twice`);
    missing.delete(resource.id);
  }
  for (const id of missing) findings.wrong.push(`${id} does not exist`);
  return resources;
}
