/** Picks a made-up event by its type, or throws an error that lists the types there are. */
export function exampleFor<Example>(type: string, examples: Record<string, Example>): Example {
  if (Object.hasOwn(examples, type)) return examples[type] as Example;
  throw new Error(`there is no example of ${type}; try ${Object.keys(examples).join(', ')}`);
}

export const EXAMPLE_PRODUCT = 'prod_example';

/** The length of a made-up subscription's period. */
export const EXAMPLE_PERIOD_SECONDS = Temporal.Duration.from({ days: 30 }).total('seconds');
