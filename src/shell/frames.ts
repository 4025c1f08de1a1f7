import type { Drawing } from './emulator.ts';
import type { Output } from './output.ts';

const FRAME_MS = { usual: 33, flood: 100 };

/** Keeps a drawing of a running command up to date, no more often than the eye needs. */
export class Frames {
  latest: Drawing | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private output: Output,
    private onFrame: () => void,
  ) {}

  request(inFlood = false): void {
    if (this.timer || this.stopped || !this.output.isLive) return;
    this.timer = setTimeout(() => this.draw(), inFlood ? FRAME_MS.flood : FRAME_MS.usual);
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private async draw(): Promise<void> {
    this.timer = undefined;
    const drawing = await this.output.draw();
    if (this.stopped) return;
    this.latest = drawing;
    this.onFrame();
  }
}
