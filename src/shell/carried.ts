import { isAbsolute } from 'node:path';

/** A shell's folder, and what `export -p` and `declare -f` print in it. */
export interface Snapshot {
  cwd: string;
  variables: string;
  functions: string;
}

/** For each name, the bash that brings it to its carried state. */
type Definitions = Map<string, string>;
type Side = { variables: Definitions; functions: Definitions };

const VARIABLE = /^declare -\w+ (\w+)(?:[^"'\n]|"(?:[^"\\]|\\[\s\S])*"|\$'(?:[^'\\]|\\.)*')*\n/gm;
const FUNCTION_START = /^(?=\S+ \(\) \n\{ \n)/m;
const SET_BY_BASH = /^(_|PWD|SHLVL|__agent_\w+)$/;

/**
 * What one command leaves to the next. What is defined outside the sandbox also reaches the inside; the other way,
 * only the folder does, since a function or a variable such as PATH would run the sandbox's code unconfined.
 */
export class Carried {
  private outside: Side = { variables: new Map(), functions: new Map() };
  private inside: Side = { variables: new Map(), functions: new Map() };

  constructor(public cwd: string) {}

  copy(): Carried {
    const copy = new Carried(this.cwd);
    copy.outside = structuredClone(this.outside);
    copy.inside = structuredClone(this.inside);
    return copy;
  }

  /** The names on either side. */
  names(): { functions: string[]; variables: string[] } {
    const of = (kind: keyof Side) => [...new Set([...this.outside[kind].keys(), ...this.inside[kind].keys()])];
    return { functions: of('functions'), variables: of('variables').filter((name) => name !== 'OLDPWD') };
  }

  setup(sandboxed: boolean): string {
    const { variables, functions } = sandboxed ? this.inside : this.outside;
    // A function that was defined with extglob on parses only with it on.
    return [...variables.values(), 'shopt -s extglob', ...functions.values(), 'builtin shopt -u extglob'].join('\n');
  }

  /** Takes only what the command changed, so that commands that ran side by side do not undo each other. */
  update([before, after]: [Snapshot, Snapshot], sandboxed: boolean): void {
    if (after.cwd !== before.cwd && isAbsolute(after.cwd)) this.cwd = after.cwd;
    for (const kind of ['variables', 'functions'] as const) {
      if (before[kind] === after[kind]) continue;
      const [old, now] = [PARSE[kind](before[kind]), PARSE[kind](after[kind])];
      for (const name of new Set([...old.keys(), ...now.keys()])) {
        if (old.get(name) === now.get(name)) continue;
        const definition = now.get(name) ?? `builtin unset ${kind === 'functions' ? '-f' : '-v'} ${name}`;
        this.inside[kind].set(name, definition);
        if (!sandboxed) this.outside[kind].set(name, definition);
      }
    }
  }
}

const PARSE: Record<keyof Side, (text: string) => Definitions> = {
  variables: (text) =>
    new Map(
      [...text.matchAll(VARIABLE)].flatMap(([definition, name = '']) =>
        SET_BY_BASH.test(name) ? [] : [[name, definition] as const],
      ),
    ),
  functions: (text) =>
    new Map(text ? text.split(FUNCTION_START).map((body) => [body.slice(0, body.indexOf(' ')), body]) : []),
};
