import type { Command } from '../core/command.ts';
import { oneLine } from '../core/text.ts';
import type { Shell } from '../shell/shell.ts';

export const jobsCommand = (shell: Pick<Shell, 'running' | 'kill'>): Command => ({
  name: 'jobs',
  description: 'Watch or kill the commands that are still running',
  whileWorking: true,
  async run(_, ui) {
    const items = shell.running().map((job) => {
      const waitingFor = job.view.live?.waitingFor;
      const seconds = Math.round((Date.now() - job.startedAt) / 1000);
      const age = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
      const detail = `${waitingFor ? `waiting for ${waitingFor}` : 'running'}, ${age}`;
      return { label: `job ${job.id}: ${oneLine(job.command, 80)}`, detail, value: job };
    });
    if (items.length === 0) return ui.show('Jobs', { kind: 'text', text: 'No jobs are running.' });

    const job = await ui.pick('Jobs', items);
    if (!job) return;
    const action = await ui.pick(`job ${job.id}: ${oneLine(job.command, 80)}`, [
      { label: 'Watch', detail: 'show it in the tool pane', value: 'watch' },
      { label: 'Kill', detail: 'end all of its processes', value: 'kill' },
    ]);
    if (action === 'watch') ui.watch(job.callId);
    if (action === 'kill') await shell.kill(job.id);
  },
});
