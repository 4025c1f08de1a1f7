/** Where one run takes place. */
export interface Place {
  cwd: string;
  home: string;
  /** The model server's address. */
  url: string;
}

/** How to run one coding agent against the scripted model. */
export interface Agent {
  name: string;
  /** Set for coding-agent itself. */
  ours?: boolean;
  /** The interface that `features` uses. */
  through?: 'screen' | 'headless' | 'ACP';
  /** The only cases that it can run. */
  only?: string[];
  /** The program and its fixed arguments. */
  command: [string, ...string[]];
  /** What comes before the prompt in a headless run. */
  headless: string[];
  /** Writes its settings into the scratch home, and returns what it needs in its environment. */
  setUp(place: Place): Record<string, string>;
  shellTool: string;
  shellInput(command: string): object;
  interruptKey: string;
}

/** A figure's name ends with its unit. Less is better, except for a rate. */
export type Figures = Record<string, number>;

export interface Case {
  name: string;
  /** Competitors run only the cases that are a race. */
  race?: boolean;
  run(agent: Agent): Promise<Figures>;
}
