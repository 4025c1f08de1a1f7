import { build } from '../../scripts/build/build.js';

/** vitest's global set-up: the end-to-end tests run the bundle. */
export const setup = () => build();
