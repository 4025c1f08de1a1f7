import './install.js';
import { build } from './build/build.js';

await build({ readable: process.argv.includes('--readable') });
