import * as z from 'zod';
import { search } from '../core/search.ts';
import { plural } from '../core/text.ts';
import { defineTool } from '../core/tool.ts';
import type { Skill } from '../skills/definitions.ts';
import { expandSkill } from '../skills/expand.ts';
import { listing } from '../skills/listing.ts';

/** What the list of skills may add to every request. */
const LISTING_BYTES = 2000;
const MATCHES_SHOWN = 20;

export const skillTool = (skills: readonly Skill[]) =>
  defineTool({
    name: 'skill',
    description: `Loads a skill's instructions. Do so first when a task matches one. Give keywords as the name to search.\n${listing(skills, LISTING_BYTES)}`,
    schema: z.object({ name: z.string(), arguments: z.string().optional() }),
    effects: () => [],
    async run({ name, arguments: argument = '' }) {
      const skill = skills.find((each) => each.name === name.trim().toLowerCase());
      if (skill) {
        const view = { kind: 'text', text: skill.description, summary: 'loaded' } as const;
        return { content: expandSkill(skill, argument), view, keep: true };
      }
      const matches = search(skills, name);
      if (matches.length === 0) throw new Error(`No skill matches "${name}".`);
      const found = listing(matches.slice(0, MATCHES_SHOWN), Number.POSITIVE_INFINITY);
      return { content: `No skill has that name. Found ${plural(matches.length, 'skill')}, best first:\n${found}` };
    },
  });
