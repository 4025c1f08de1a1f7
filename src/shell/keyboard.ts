import type { Pty } from './pty.ts';
import { hidesTyping } from './waiting.ts';

/** What has been typed into a command, as far as it bears on passwords and on what the model is told. */
export class Keyboard {
  /** Whether the user has typed since the model last read. */
  userTyped = false;
  /** The line that the user is typing unseen. */
  private unseen = '';
  /** Newlines of the last input whose echo is still to come. Below zero, the program has answered. */
  private toEcho = -1;

  constructor(
    private pty: Pty,
    private onSecret: (secret: string) => void,
  ) {}

  get isMidLine(): boolean {
    return this.unseen !== '';
  }

  /** Whether a line was entered, and nothing but its echo has come back. */
  get awaitsAnswer(): boolean {
    return this.toEcho >= 0;
  }

  type(keys: string): void {
    this.toEcho = keys.match(/[\r\n]/g)?.length ?? -1;
    this.pty.write(keys);
  }

  /** Call it before the user's keys are typed. `prompt` gives the text before the cursor. */
  noteUsersKeys(keys: string, prompt: () => string): void {
    this.userTyped = true;
    const lines = (this.unseen + keys).split(/[\r\n]/);
    this.unseen = lines.pop() ?? '';
    if (lines[0] && hidesTyping(this.pty.modes(), prompt())) this.onSecret(afterEditing(lines[0]));
  }

  noteOutput(text: string, atPasswordPrompt: boolean): void {
    if (!atPasswordPrompt) this.unseen = '';
    if (this.awaitsAnswer) this.toEcho -= text.split('\n').length - 1;
  }
}

/** A typed line as the program receives it: Backspace takes a character back, and Ctrl+U or Ctrl+C all of them. */
function afterEditing(keys: string): string {
  const line: string[] = [];
  for (const key of keys.replace(/^.*[\x03\x15]/s, '')) {
    if (key === '\x7f' || key === '\b') line.pop();
    else line.push(key);
  }
  return line.join('');
}
