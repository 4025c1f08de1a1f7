import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';

const INWARD = [
  ['src/core', './text.ts'],
  ['src/store', '../core/event.ts'],
  ['src/agent', '../store/store.ts'],
  ['src/providers', '@anthropic-ai/sdk'],
  ['src/shell', 'node-pty'],
  ['src/frontends', '../agent/handle.ts'],
  ['components', 'ink'],
  ['components/text', '../../src/agent/handle.ts'],
];
const OUTWARD = [
  ['src/core', '../store/store.ts'],
  ['src/store', '../agent/loop.ts'],
  ['src/agent', '../tools/bash.ts'],
  ['src/agent', '@anthropic-ai/sdk'],
  ['src/tools', 'node-pty'],
  ['src/tools', 'react'],
  ['src/commands', '../../components/App.tsx'],
  ['src/shell', 'openai/resources'],
  ['src/frontends', '../agent/loop.ts'],
  ['components/text', '../../src/providers/anthropic.ts'],
];

test('the linter refuses exactly the imports that point outward', () => {
  const samples = (kind: string, imports: string[][]) =>
    imports.flatMap(([folder, source], index) => [
      [`${folder}/${kind}-${index}.ts`, `import '${source}';`],
      [`${folder}/${kind}-${index}-lazy.ts`, `import('${source}');`],
    ]);
  const outward = samples('outward', OUTWARD);
  const cwd = scratch({
    ...Object.fromEntries([...samples('inward', INWARD), ...outward]),
    'biome.json': readFileSync(join(ROOT, 'biome.json')),
  });
  const flags = ['--vcs-enabled=false', '--reporter=github', '--max-diagnostics=none'];
  const { stdout } = spawnSync(join(ROOT, 'node_modules/.bin/biome'), ['lint', ...flags], { cwd, encoding: 'utf8' });
  const refused = [...stdout.matchAll(/noRestrictedImports,file=([^,]+)/g)].map(([, file]) =>
    file?.replace(`${cwd}/`, ''),
  );
  expect(refused.sort()).toEqual(outward.map(([file]) => file).sort());
});
