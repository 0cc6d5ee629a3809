/** The URL of an empty database for the current test, or nothing for SQLite. */
export async function scratchDatabase() {
  return undefined;
}
