import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compact } from './agent/compaction.ts';
import { createConversation } from './agent/conversation.ts';
import type { Agent, AgentOptions } from './agent/handle.ts';
import { createLimits } from './agent/limits.ts';
import { proposePlan } from './agent/plan.ts';
import { createQuestions } from './agent/questions.ts';
import { runSubagent } from './agent/subagent.ts';
import { answerLostCalls } from './agent/transcript.ts';
import type { Parts } from './agent/turn.ts';
import { runUserCommand } from './agent/user-command.ts';
import { compactCommand } from './commands/compact.ts';
import { conversationCommands } from './commands/conversations.ts';
import { initCommand } from './commands/init.ts';
import { jobsCommand } from './commands/jobs.ts';
import { modeCommand } from './commands/mode.ts';
import { permissionsCommand } from './commands/permissions.ts';
import { trustCommand } from './commands/trust.ts';
import { createModelSwitch } from './config/model-switch.ts';
import { type Launch, loadSetup } from './config/setup.ts';
import type { Conversation } from './core/command.ts';
import { subjectOf } from './core/message.ts';
import type { Mode } from './core/permission.ts';
import type { Ask } from './core/question.ts';
import type { Tool } from './core/tool.ts';
import { attachments } from './files/attachments.ts';
import { createHooks } from './hooks/hooks.ts';
import { createAudit } from './permissions/audit.ts';
import { createGate } from './permissions/gate.ts';
import { createPolicy, whyAutoAsks } from './permissions/policy.ts';
import { createSurroundings } from './prompt/surroundings.ts';
import { AGENT_PROMPT, SUBAGENT_PROMPT, systemPrompt } from './prompt/system.ts';
import { openSession } from './sessions/session.ts';
import { createShell, type Shell } from './shell/shell.ts';
import { loadSkills } from './skills/skills.ts';
import { lastReplyOf, messagesOf, savedModeOf } from './store/selectors.ts';
import { createStore } from './store/store.ts';
import { bashTool } from './tools/bash.ts';
import { calculate } from './tools/calculate.ts';
import { currentTime } from './tools/current-time.ts';
import { fileTools } from './tools/file-tools.ts';
import { jobTool } from './tools/job.ts';
import { specOf } from './tools/spec.ts';
import { type Delegate, taskTool } from './tools/task.ts';
import { todoTool } from './tools/todo.ts';

/** The only place where the parts are wired together. */
export async function createAgent(given: Launch, wanted: Conversation, options: AgentOptions): Promise<Agent> {
  const demo = wanted.kind === 'demo' ? (await import('./demo/demo.ts')).createDemo(given, options.watched) : undefined;
  const launch = demo?.launch ?? given;
  const { paths } = launch;
  const setup = await loadSetup(launch);
  const { settings, commandEnv: env, project } = setup;

  // The conversation.
  const session = openSession(paths, wanted);
  const { id } = session;
  const store = createStore(
    {
      conversationId: id,
      cwd: paths.cwd,
      mode: launch.flags.mode ?? savedModeOf(session.log) ?? settings.mode,
      sandbox: 'checking',
      trustUnknown: project.trusted === undefined,
      demo: Boolean(demo),
    },
    session.log,
  );
  const { notify } = store;
  if (options.listener) store.onEvent(options.listener);
  session.record(store);
  answerLostCalls(store);
  const { ask, answer } = createQuestions(store);
  const mode = () => store.getState().status.mode;
  const setMode = (next: Mode) => {
    store.dispatch({ type: 'status', status: { mode: next } });
    store.append({ type: 'settings', mode: next });
  };

  // The model.
  const models = createModelSwitch(launch, setup, store);
  const { mask } = models;
  const provider = demo ? () => demo.provider : models.provider;
  if (demo || options.needsModel) store.dispatch({ type: 'status', status: { model: provider().model } });
  if (launch.debug) {
    const file = join(paths.state, 'debug', `${id}.jsonl`);
    (await import('./frontends/debug-log.ts')).writeDebugLog(store, file, mask);
    notify('info', `The debug log is ${file}`);
  }
  for (const warning of setup.warnings) notify('warning', warning);
  if (setup.dotenv) notify('info', `Using ${Object.keys(setup.dotenv.values).join(', ')} from ${setup.dotenv.file}`);
  if (project.trusted === false || (!project.trusted && !options.watched)) {
    notify(
      'info',
      `This folder is not trusted, so its own settings are ignored. See ${options.watched ? '/trust' : '--trust'}.`,
    );
  }

  // What the user has plugged in.
  const skills = await loadSkills({ paths, trusted: project.trusted === true, notify });
  const hooks = createHooks({
    sources: setup.sources.map(({ file, hooks }) => ({ file, hooks })),
    conversationId: id,
    transcriptPath: session.file,
    lastReply: () => lastReplyOf(store.getState().history),
    stopTurn: () => conversation.interrupt(),
    ...{ paths, env, mode, ask, notify },
  });

  // What may be done, and where.
  const outputDir = join(paths.state, 'output', id);
  const policy = createPolicy({
    extraFolders: settings.addDirs ?? [],
    tempDir: join(tmpdir(), `coding-agent-${id}`),
    cacheDir: join(paths.state, 'cache'),
    readable: skills.readable,
    secrets: setup.dotenv ? [setup.dotenv.file] : [],
    ...{ paths, outputDir, env },
  });
  const sandboxReady = async () => false;
  store.dispatch({ type: 'status', status: { sandbox: 'unavailable', autoAsks: whyAutoAsks(paths, false) } });
  const allowScripted: Ask = async () => ({ key: 'y' });
  const gate = createGate({
    paths,
    policy,
    env,
    mode,
    sandboxReady,
    rules: settings.permissions ?? {},
    ask: demo ? allowScripted : ask,
  });
  const checkpoints: Parts['checkpoints'] = { prepare() {}, around: (_, run) => run() };
  const audit = createAudit(join(paths.state, 'audit.jsonl'), (warning) => notify('warning', warning));

  // The tools.
  const shell = createShell({
    cwd: paths.cwd,
    timeoutSeconds: settings.timeout,
    watched: options.watched,
    onJobs: (jobs) => store.dispatch({ type: 'jobs', jobs }),
    ...{ env, outputDir, mask },
  });
  const files = fileTools(paths);
  const toolsOf = (own: Shell, ownFiles: Tool[]): Tool[] => [
    bashTool(own),
    jobTool(own),
    ...ownFiles,
    calculate,
    currentTime,
    ...skills.tools,
  ];

  /** The parts that a subagent has its own of. */
  function equip(prompt: string, tools: Tool[], own: Shell, allows = (_: string) => true) {
    const surroundings = createSurroundings(paths, store, own.news);
    return {
      surroundings,
      prefix: async () => ({
        system: systemPrompt(prompt, Object.values(surroundings.basics()).join('\n'), settings.appendSystemPrompt),
        tools: tools.filter(({ name }) => allows(name)).map(specOf),
      }),
      findTool: async (name: string) => (allows(name) ? tools.find((tool) => tool.name === name) : undefined),
    };
  }

  const delegate: Delegate = (prompt, kind, context) => {
    const own = shell.fork();
    const child = kind?.model && models.forSubagent(kind.model);
    return runSubagent(
      parts,
      {
        ...equip(systemPrompt(SUBAGENT_PROMPT, kind?.prompt), toolsOf(own, fileTools(paths).tools), own, kind?.mayUse),
        hooks: hooks.forSubagent(kind?.name ?? 'general-purpose'),
        provider: child ? () => child : provider,
      },
      { prompt, readOnlyCommands: kind?.searchOnly },
      context,
    );
  };

  const tools = [...toolsOf(shell, files.tools), todoTool, taskTool(skills.subagents, delegate)];
  const equipment = equip(settings.systemPrompt ?? AGENT_PROMPT, tools, shell);
  const parts: Parts = {
    ...equipment,
    ...{ store, provider, gate, checkpoints, mask },
    compactAt: settings.compactAt,
    limits: createLimits(store, ask, settings),
    hooks: {
      ...hooks,
      beforeStop: (again, signal) =>
        mode() === 'plan' ? proposePlan(store, ask, setMode, signal) : hooks.beforeStop(again, signal),
    },
    audit: (call, decision, outcome) =>
      audit({
        conversation: id,
        tool: call.name,
        what:
          typeof call.input.command === 'string' || call.input.path
            ? subjectOf(call.input)
            : JSON.stringify(call.input),
        by: decision?.by ?? 'nobody',
        sandboxed: Boolean(decision?.allowed && decision.sandboxed),
        outcome,
      }),
  };
  equipment.surroundings.basics();
  store.onEvent((event) => event.type === 'entry' && event.entry.type === 'rewind' && files.seen.forget());

  const conversation = createConversation(parts, {
    attachments: (text) => attachments(text, { ...paths, seen: files.seen }),
    stopped: shell.stopTurn,
  });
  const send: Agent['send'] = (text, how) => {
    equipment.surroundings.refresh();
    if (!demo) models.record();
    return conversation.send(text, how);
  };
  const sendFor = (text: string, shown: string) => void send(text, { shown });
  const reopen = (): Conversation =>
    messagesOf(store.getState().history).length > 0 ? { kind: 'resume', id } : { kind: 'new' };

  return {
    ...{ store, send, answer, setMode },
    terminals: shell.terminals,
    interrupt: conversation.interrupt,
    runCommand: (command) =>
      conversation.chore(`!${command}`, (turn) =>
        runUserCommand(turn, command, (context) => bashTool(shell, { byUser: true }).run({ command }, context)),
      ),
    commands: () => [
      modeCommand({ mode, setMode }),
      permissionsCommand(gate.rules),
      ...conversationCommands(store, given.paths),
      compactCommand((focus) => conversation.chore('/compact', (turn) => compact(turn, { focus }))),
      jobsCommand(shell),
      initCommand(sendFor),
      trustCommand(paths, project.files, reopen),
      ...skills.commands(sendFor),
    ],
    async close() {
      conversation.interrupt();
      await Promise.all([conversation.idle(), shell.close()]);
      session.close();
    },
  };
}
