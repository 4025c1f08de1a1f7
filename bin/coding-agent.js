#!/usr/bin/env node
// Runs the bundle in dist/. Its chunks are loaded here, and not by Node, so that each can use a code cache.
const OLDEST_NODE = 26;
if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
  console.error(`coding-agent: This is Node ${process.versions.node}. Install Node ${OLDEST_NODE} or later.`);
  process.exit(2);
}

const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { openCodeCache } = require('./code-cache.js');
const { keepHeapSmall } = require('./heap.js');

const dist = join(__dirname, '../dist');
const compile = openCodeCache(dist);
const modules = new Map();

function read(path) {
  try {
    return readFileSync(path);
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    throw new Error(
      `${path} is missing. Restart coding-agent if it was just updated; in a clone, run "npm run build".`,
    );
  }
}

function load(id) {
  if (!id.startsWith('./')) return require(id);
  if (!modules.has(id)) {
    const path = join(dist, id);
    const run = compile(path, read(path));
    const module = { exports: {} };
    modules.set(id, module);
    run(module.exports, load, module, path, dist);
  }
  return modules.get(id).exports;
}
load.resolve = require.resolve;

keepHeapSmall();
load('./main.cjs');
