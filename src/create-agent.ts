import { createConversation } from './agent/conversation.ts';
import type { Agent, AgentOptions } from './agent/handle.ts';
import { createLimits } from './agent/limits.ts';
import { proposePlan } from './agent/plan.ts';
import type { Parts } from './agent/turn.ts';
import { runUserCommand } from './agent/user-command.ts';
import type { Launch } from './config/setup.ts';
import type { Conversation } from './core/command.ts';
import { attachments } from './files/attachments.ts';
import { createHooks } from './hooks/hooks.ts';
import { createMcp } from './mcp/mcp.ts';
import { restartNews } from './prompt/restart.ts';
import { AGENT_PROMPT } from './prompt/system.ts';
import { createShell } from './shell/shell.ts';
import { loadSkills } from './skills/skills.ts';
import { lastReplyOf } from './store/selectors.ts';
import { bashTool } from './tools/bash.ts';
import { todoTool } from './tools/todo.ts';
import { createBase } from './wiring/base.ts';
import { commandsOf } from './wiring/commands.ts';
import { equip } from './wiring/equipment.ts';
import { createSafety } from './wiring/safety.ts';
import { subagentTool } from './wiring/subagents.ts';

/** Puts one conversation's parts together. Only this file and those in `wiring/` know them all. */
export async function createAgent(launch: Launch, wanted: Conversation, options: AgentOptions): Promise<Agent> {
  const base = await createBase(launch, wanted, options);
  const { paths, env, setup, settings, session, store, notify, ask, mode, setMode, mask } = base;

  const skills = await loadSkills({ paths, trusted: setup.project.trusted === true, notify });
  const servers = [...setup.sources, { file: 'the editor', mcpServers: options.mcpServers }];
  const mcp = createMcp({
    sources: servers.map(({ file, mcpServers }) => ({ file, servers: mcpServers })),
    paths,
    env: launch.env,
    commandEnv: env,
    notify,
  });
  const hooks = createHooks({
    ...base,
    sources: setup.sources.map(({ file, hooks }) => ({ file, hooks })),
    conversationId: session.id,
    transcriptPath: session.file,
    lastReply: () => lastReplyOf(store.getState().history),
    stopTurn: () => conversation.stopTurn(),
  });
  const safety = createSafety(base, skills.readable);
  const shell = createShell({
    cwd: paths.cwd,
    env,
    outputDir: safety.folders.outputDir,
    timeoutSeconds: settings.timeout,
    watched: options.watched,
    drawn: options.drawn,
    onJobs: (jobs) => store.dispatch({ type: 'jobs', jobs }),
    mask,
    sandbox: safety.sandbox,
  });

  const task = subagentTool(base, { parent: () => parts, shell, mcp, skills, hooks });
  const tools = [todoTool, task, ...skills.tools];
  const news = restartNews(store.getState().history);
  const equipment = equip(base, { prompt: settings.systemPrompt ?? AGENT_PROMPT, shell, mcp, tools, news });
  const parts: Parts = {
    ...equipment.parts,
    store,
    provider: base.provider,
    gate: safety.gate,
    checkpoints: safety.checkpoints,
    audit: safety.audit,
    mask,
    compactAt: settings.compactAt,
    limits: createLimits(store, ask, settings),
    hooks: {
      ...hooks,
      beforeStop: (again, signal) =>
        mode() === 'plan' ? proposePlan(store, ask, setMode, signal) : hooks.beforeStop(again, signal),
    },
  };
  // After an undo or a compaction, the model no longer has what it read.
  store.onEvent((event) => {
    if (event.type === 'entry' && ['rewind', 'compaction'].includes(event.entry.type)) equipment.seen.forget();
  });

  const conversation = createConversation(parts, {
    attachments: (text) => attachments(text, { ...paths, seen: equipment.seen }),
    stopped: shell.stopTurn,
  });
  const { chore, interrupt } = conversation;
  const send: Agent['send'] = (text, how) => {
    equipment.surroundings.refresh();
    base.models.record();
    return conversation.send(text, how);
  };

  return {
    store,
    terminals: shell.terminals,
    send,
    interrupt,
    answer: base.answer,
    setMode,
    runCommand: (command) =>
      chore(`!${command}`, (turn) => runUserCommand(turn, bashTool(shell, { byUser: true }), command)),
    commands: (sendPrompt = send) =>
      commandsOf(base, { safety, shell, skills, mcp, chore, send: sendPrompt, launchPaths: launch.paths }),
    async close() {
      await Promise.all([conversation.close(), shell.close(), mcp.close()]);
      await safety.close();
      session.close();
    },
  };
}
