import type { Command, Item, Ui } from '../core/command.ts';
import { UsageError } from '../core/errors.ts';
import type { ListedRule, Rulebook } from '../permissions/rulebook.ts';
import { LISTS, type List } from '../permissions/rules.ts';

export function permissionsCommand(rules: Rulebook): Command {
  const say = (ui: Ui, text: string) => ui.show('Permissions', { kind: 'text', text });

  async function add(list: List, given: string, ui: Ui): Promise<void> {
    const text = given || (await ui.prompt(`Rule to ${list}, such as bash(npm test *) or host(example.com)`));
    if (!text) return;
    rules.add(list, text);
    await say(ui, `Saved for this project: ${list} ${text.trim()}`);
  }

  async function remove(text: string, ui: Ui): Promise<void> {
    const matching = rules.all().filter((rule) => rule.text === text);
    const saved = matching.filter((rule) => rule.saved);
    if (matching.length === 0) throw new UsageError(`There is no rule "${text}". /permissions lists them.`);
    if (saved.length === 0) throw new UsageError(`${text} comes from a settings file or --allow. Remove it there.`);
    for (const { list } of saved) rules.remove(list, text);
    await say(ui, `Removed ${text}`);
  }

  async function browse(ui: Ui): Promise<void> {
    const items: Item<ListedRule | List>[] = [
      ...rules.all().map((rule) => ({
        label: `${rule.list} ${rule.text}`,
        detail: rule.saved ? 'saved for this project; choose it to remove it' : 'from settings or --allow',
        value: rule,
      })),
      ...LISTS.map((list) => ({ label: `Add a rule: ${list}`, value: list })),
    ];
    const chosen = await ui.pick('Permission rules', items);
    if (chosen === undefined) return;
    if (typeof chosen === 'string') return add(chosen, '', ui);
    if (!chosen.saved) return say(ui, `${chosen.text} comes from a settings file or --allow. Change it there.`);
    const { key } = await ui.ask({
      kind: 'confirm',
      title: `Remove the rule ${chosen.list} ${chosen.text}?`,
      choices: [
        { key: 'y', label: 'Remove it' },
        { key: 'n', label: 'Keep it' },
      ],
    });
    if (key === 'y') rules.remove(chosen.list, chosen.text);
    return browse(ui);
  }

  return {
    name: 'permissions',
    description: 'List, add and remove permission rules',
    argumentHint: '[allow|ask|deny|remove RULE]',
    whileWorking: true,
    async run(argument, ui) {
      const [, action = '', text = ''] = argument.trim().match(/^(\S*)\s*(.*)$/s) ?? [];
      const list = LISTS.find((each) => each === action.toLowerCase());
      if (list) return add(list, text, ui);
      if (action === 'remove' && text) return remove(text, ui);
      if (action === '' || action === 'remove') return browse(ui);
      throw new UsageError(`/permissions takes allow, ask, deny or remove, then a rule; not "${action}".`);
    },
  };
}
