import { readFile } from 'node:fs/promises';
import { ZonegateError } from '../../util/errors.js';

const PLACES: Record<string, [folder: string, type: string]> = {
  html: ['assets/console', 'text/html; charset=utf-8'],
  css: ['assets/console', 'text/css; charset=utf-8'],
  svg: ['assets/console', 'image/svg+xml'],
  js: ['dist/console', 'text/javascript; charset=utf-8'],
};

/** The page shows text that attackers wrote. It may load only its own files, and no string can become markup. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

/** One of the console's static files, with the headers to send it under. */
export async function consoleFile(name: string): Promise<{ headers: Record<string, string>; content: string }> {
  const missing = new ZonegateError('not_found', 'The console has no such file');
  const [folder, type] = PLACES[/^[a-z-]+\.(html|css|svg|js)$/.exec(name)?.[1] ?? ''] ?? [];
  if (!type) throw missing;
  const content = await readFile(new URL(`../../../${folder}/${name}`, import.meta.url), 'utf8').catch(() => {
    throw missing;
  });
  const headers = {
    'content-type': type,
    'content-security-policy': POLICY.join('; '),
    'cache-control': 'no-store',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
  };
  return { headers, content };
}
