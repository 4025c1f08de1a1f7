import type { Command } from '../core/command.ts';
import { type Image, textOf } from '../core/message.ts';
import { oneLine, printable } from '../core/text.ts';
import { wordsOf } from '../skills/expand.ts';
import { toContent } from './content.ts';
import type { Server } from './server.ts';

/** Sends the model `text` and `images`, while the chat shows what the user typed. */
export type Send = (text: string, shown: string, images: Image[]) => void;

/** A slash command for each of a server's prompts. Words fill its arguments in order, and the last takes the rest. */
export function promptCommands(server: Server, send: Send): Command[] {
  return [...server.prompts].map(([name, { arguments: parameters = [], ...prompt }]) => ({
    name,
    description: oneLine(printable(prompt.description ?? prompt.name), 200),
    argumentHint: printable(parameters.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`)).join(' ')),
    whileWorking: true,
    async run(argument, ui) {
      const words = wordsOf(argument);
      const values: Record<string, string> = {};
      for (const parameter of parameters) {
        const given = parameter === parameters.at(-1) ? words.join(' ') : words.shift();
        const value = given || (parameter.required ? await ui.prompt(printable(parameter.name)) : '');
        if (value === undefined) return;
        if (value) values[parameter.name] = value;
      }
      const { messages } = await server.use(
        (client) => client.getPrompt({ name: prompt.name, arguments: values }),
        new AbortController().signal,
      );
      const content = await toContent(messages.map((message) => message.content));
      const images = content.filter((part) => part.type === 'image');
      send(textOf(content), `/${name} ${argument}`.trim(), images);
    },
  }));
}
