// An MCP server on stdio whose faults are chosen by its argument. It notes what it hears in the file `heard`.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';

const { tools: extra = [], count = 0, waitFor, stubborn, modern } = JSON.parse(process.argv[2] ?? '{}');
const toolNamed = (name) => ({ name, description: `Does ${name}.`, inputSchema: { type: 'object' } });
const tools = [
  ...['echo', 'crash', 'hang', 'grow', 'reply'].map(toolNamed),
  ...Array.from({ length: count }, (_, index) => toolNamed(`topic${index}x`)),
  ...extra.map((tool) => ({ ...toolNamed(tool.name), ...tool })),
];
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const capabilities = { tools: { listChanged: !modern } };

console.log('Starting up\n{"level": "info"}');
console.error('\x1b[2Jnoise');
if (stubborn) {
  process.on('SIGTERM', () => {});
  const child = spawn('sh', ['-c', 'trap "" TERM; exec sleep 300']);
  appendFileSync('pids', `${process.pid} ${child.pid}`);
}
while (waitFor && !existsSync(waitFor)) await setTimeout(10);

function call({ name, arguments: input, _meta }) {
  if (name === 'reply') return input;
  if (name === 'crash') {
    console.error('Error: out of cheese');
    process.exit(3);
  }
  if (name === 'hang') {
    return send({
      method: 'notifications/progress',
      params: { progressToken: _meta.progressToken, progress: 1, total: 4 },
    });
  }
  if (name === 'grow') {
    tools.push(toolNamed('grown'));
    send({ method: 'notifications/tools/list_changed' });
  }
  return { content: [{ type: 'text', text: `${name} ${JSON.stringify(input)}` }] };
}

const handlers = {
  [modern ? 'server/discover' : 'initialize']: ({ protocolVersion }) => ({
    protocolVersion,
    supportedVersions: ['2026-07-28'],
    capabilities,
    serverInfo: { name: 'fake', version: '1' },
  }),
  'tools/list': () => ({ tools }),
  'tools/call': call,
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  appendFileSync('heard', `${method}\n`);
  const result = handlers[method]?.(params);
  if (result)
    send({ id, result: modern ? { resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...result } : result });
  else if (id !== undefined && !handlers[method]) send({ id, error: { code: -32601, message: 'Method not found' } });
}
