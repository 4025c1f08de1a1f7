import type { Command } from '../core/command.ts';
import type { Prompt, Skill, Subagent } from '../skills/definitions.ts';

export const skillsCommand = (skills: Skill[], commands: Prompt[], subagents: Subagent[]): Command => ({
  name: 'skills',
  description: 'List skills, Markdown commands and subagents',
  whileWorking: true,
  async run(_, ui) {
    const entries = [
      ...skills.map((skill) => ({ ...skill, kind: 'skill', typed: skill.forUser })),
      ...commands.map((command) => ({ ...command, kind: 'command', typed: true })),
      ...subagents.map((subagent) => ({ ...subagent, body: subagent.prompt, kind: 'subagent', typed: false })),
    ];
    if (entries.length === 0) {
      const text =
        'No skills yet. Write one in .agents/skills/NAME/SKILL.md, in a trusted project or your home folder.';
      return ui.show('Skills', { kind: 'text', text });
    }
    const entry = await ui.pick(
      'Skills',
      entries.map((value) => ({ label: value.name, detail: `${value.kind} · ${value.description}`, value })),
    );
    if (!entry) return;
    await ui.show(entry.name, { kind: 'text', text: `\`${entry.file}\`\n\n${entry.body}`, markdown: true });
    if (entry.typed) ui.setDraft(`/${entry.name} `);
  },
});
