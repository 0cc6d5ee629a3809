import { join } from 'node:path';
import { ZonegateError } from '../../util/errors.js';
import { Opa, type Sources } from './opa.js';

interface TestResult {
  name: string;
  location: { file: string; row: number };
  fail?: boolean;
  skip?: boolean;
  error?: { message?: string };
  /** What the test printed, in base64. */
  output?: string;
}

export interface RegoReport {
  passed: number;
  failures: { file: string; line: number; test: string; why?: string | undefined }[];
}

/** Runs `opa test` on the rules and tests of the policy in `folder`. */
export function runRegoTests(folder: string, sources: Sources): RegoReport {
  const { ok, output } = Opa.use(sources, (opa) => opa.run('test', '--format=json', '--max-errors=1000', '.'));
  if (!ok && !output.startsWith('[')) throw new ZonegateError('invalid_file', `The Rego tests in ${folder}: ${output}`);
  const results = ((JSON.parse(output || 'null') ?? []) as TestResult[]).filter(({ skip }) => !skip);
  const failures = results
    .filter(({ fail, error }) => fail || error)
    .map(({ name, location, error, output: printed }) => ({
      file: join(folder, location.file),
      line: location.row,
      test: name,
      why: error?.message ?? (printed && Buffer.from(printed, 'base64').toString().trim()),
    }));
  return { passed: results.length - failures.length, failures };
}
