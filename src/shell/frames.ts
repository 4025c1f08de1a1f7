import type { Drawing } from './emulator.ts';
import type { Output } from './output.ts';

/** Nobody can read a flood, and drawing it holds it up, so its frames get rarer as it lasts. */
const FRAME_MS = { usual: 33, flood: 100, longFlood: 400 };

/** Keeps a drawing of a running command up to date, no more often than the eye needs. */
export class Frames {
  latest: Drawing | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;
  private floodFrames = 0;

  constructor(
    private output: Output,
    private onFrame: () => void,
  ) {}

  request(inFlood = false): void {
    if (this.timer || this.stopped || !this.output.isLive) return;
    this.floodFrames = inFlood ? this.floodFrames + 1 : 0;
    const ms = inFlood ? Math.min(this.floodFrames * FRAME_MS.flood, FRAME_MS.longFlood) : FRAME_MS.usual;
    this.timer = setTimeout(() => this.draw(), ms);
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
