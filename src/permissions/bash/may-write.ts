import { oneLine } from '../../core/text.ts';
import type { CommandEffect } from '../../core/tool.ts';
import { onlyReads, steersPrograms } from './read-only.ts';
import type { Part, Script } from './script.ts';

export type Carried = CommandEffect['carried'];

export const NOTHING_CARRIED: Carried = { functions: [], variables: [] };

/** Why what earlier commands left behind may make a part something other than it seems. */
export function whyShadowed({ program }: Part, { functions, variables }: Carried): string | undefined {
  const shadow = functions.find((name) => name === program || name === 'command_not_found_handle');
  const cause = shadow ? `the function ${shadow}` : variables.find(steersPrograms);
  return program && cause ? `an earlier command set ${cause}, which may change what ${program} does` : undefined;
}

/** Why a script is not provably read-only. Undefined if it is. */
export function whyItMayWrite(script: Script, carried: Carried): string | undefined {
  if (script.unclear) return script.unclear;
  const written = script.redirects.find(({ access }) => access === 'write');
  if (written) return `it writes ${written.target.text}`;
  const acting = script.parts.find((part) => !onlyReads(part));
  if (!acting) return script.parts.map((part) => whyShadowed(part, carried)).find(Boolean);
  const words = [...acting.assignments, ...acting.words].map(({ text }) => text);
  return `\`${oneLine(words.join(' '), 60)}\` is not known to only read`;
}
