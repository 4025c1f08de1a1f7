import type { Launch } from '../config/setup.ts';
import { runDoctor } from '../doctor.ts';
import { createBase } from './base.ts';
import { createSafety } from './safety.ts';

/** Checks the very parts that a conversation started here would get. */
export async function doctor(launch: Launch): Promise<number> {
  const base = await createBase(launch, { kind: 'new' }, { watched: false });
  const safety = createSafety(base, []);
  try {
    const { models, paths } = base;
    return await runDoctor({
      ...models,
      choice: models.choice(),
      paths,
      stdout: process.stdout,
      checkSandbox: safety.sandbox.ready,
    });
  } finally {
    await safety.close();
  }
}
