import type { ZodType } from 'zod';

/** Throws an error of one line, which names each field at fault. */
export function validate<T>(schema: ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => [path.join('.'), message.replace('Invalid input: ', '')]);
  throw new Error(faults.map((fault) => fault.filter(Boolean).join(': ')).join('; '));
}
