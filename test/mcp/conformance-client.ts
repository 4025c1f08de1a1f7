// The client that scripts/mcp-conformance.sh runs: it calls every tool, and signs in when told to, as a user would.
import { findPaths } from '../../src/config/paths.ts';
import { toolsOf } from '../../src/mcp/lookup.ts';
import { Server } from '../../src/mcp/server.ts';
import { readEntry } from '../../src/mcp/settings.ts';
import { withCleanup } from '../support/cleanup.ts';
import { scratch } from '../support/scratch.ts';

const MOST_SIGN_INS = 2;
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const oauth = {
  clientId: given.client_id,
  clientSecret: given.client_secret,
  privateKey: given.private_key_pem,
  algorithm: given.signing_algorithm,
  grant: process.env.MCP_CONFORMANCE_SCENARIO.includes('client-credentials') ? 'client_credentials' : undefined,
  // The suite expects this name for the client. Nothing fetches it.
  clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
};

async function callEveryTool(server: Server) {
  const context = { signal: new AbortController().signal, show() {} };
  await server.use(async () => {}, context.signal);
  for (const tool of toolsOf(server)) await tool.run({ a: 1, b: 2 }, context);
}

await withCleanup(async () => {
  const entry = readEntry('suite', 'the suite', { url: process.argv.at(-1), oauth }, {});
  const server = new Server(entry, { paths: findPaths(scratch(), { HOME: scratch() }), env: {}, onTrouble() {} });
  for (let signIns = 0; ; signIns++) {
    try {
      await callEveryTool(server);
      break;
    } catch (error) {
      if (server.status !== 'needs sign-in' || signIns === MOST_SIGN_INS) throw error;
      await server.signIn((page) => void fetch(page));
    }
  }
  await server.close();
});
