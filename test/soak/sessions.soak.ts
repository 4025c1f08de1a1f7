import { test } from 'vitest';
import { killAndResume } from '../support/crashes.ts';

test.each([1, 2, 3, 4])('fifty kills leave the conversation whole (%i of 4)', (round) => killAndResume(50, round));
