/** What the real service would refuse. */
export class Rejection extends Error {
  readonly status: number;

  constructor(message: string, status = 400) {
    super(message);
    this.status = status;
  }
}

export function refuseIf(condition: unknown, message: string, status?: number) {
  if (condition) throw new Rejection(message, status);
}

export function refuseLoneSurrogates(value: unknown) {
  if (typeof value === 'string') refuseIf(!value.isWellFormed(), 'The request body is not valid JSON: lone surrogate');
  else if (value && typeof value === 'object') Object.entries(value).flat().forEach(refuseLoneSurrogates);
}
