/** A value that does not parse as its kind. */
export class InvalidValue extends Error {}

export function refuseControls(value: string): void {
  if (/[\p{Cc}\p{Cs}\u2028\u2029]/u.test(value)) throw new InvalidValue('it holds a control character');
}

export function refuseLongerThan(limit: number, value: string): void {
  if (value.length > limit) throw new InvalidValue(`it is longer than ${limit} characters`);
}

/** What `parse` gives, or nothing if the value is invalid. */
export function ifValid<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}
