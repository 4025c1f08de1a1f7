import { join } from 'node:path';
import { ROOT } from '../support/program.ts';

/** The settings entry that starts fake-server.js. */
export const fakeServer = (faults = {}) => ({
  command: process.execPath,
  args: [join(ROOT, 'test/mcp/fake-server.js'), JSON.stringify(faults)],
});
