import { promptTokens, type Request, type Usage } from '../core/provider.ts';

/** Real text stays well under this many characters a token. */
const MOST_CHARACTERS = 7;
/** No server's window is smaller, so a lower count is not a cut but a server that counts badly. */
const SMALLEST_WINDOW = 2000;

/** Ollama and some others drop the start of a long prompt and report no error. Only their count gives them away. */
export function cutPromptNote({ system, messages }: Request, usage: Usage): string | undefined {
  const counted = promptTokens(usage);
  const characters = messages
    .flatMap((message) => (message.role === 'assistant' ? [] : message.content))
    .reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : 0), system.length);
  if (counted + usage.output < SMALLEST_WINDOW || !counted || characters < counted * MOST_CHARACTERS) return undefined;
  return (
    `The server read only ${counted} of about ${Math.round(characters / 4)} tokens, so its context window is too small. ` +
    'Raise it there (for Ollama: OLLAMA_CONTEXT_LENGTH=65536 ollama serve), and give the same size as --context-window.'
  );
}
