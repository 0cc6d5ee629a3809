import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ZonegateError } from '../../util/errors.js';
import { type Home, openHome } from '../../util/home.js';
import { MINUTE } from '../../util/time.js';
import { note } from '../output.js';
import { findSidecar, isAnnounced } from '../sidecar.js';

export function register(program: Command): void {
  program
    .command('backup <file>')
    .description('write the store and your encrypted key to a new file, while the sidecar runs')
    .action(backup);
  program
    .command('restore <file>')
    .description('replace the store with a backup; what was revoked or spent since stays so')
    .action(restore);
  program
    .command('store')
    .description('move the store')
    .command('copy')
    .description("copy the home's SQLite store into an empty PostgreSQL database")
    .argument('[url]', 'the database (default: $ZONEGATE_DATABASE_URL)')
    .action(copy);
}

function sqliteHome(): Home {
  if (process.env.ZONEGATE_DATABASE_URL || process.env.ZONEGATE_ADMIN_TOKEN) {
    throw new ZonegateError(
      'invalid_request',
      "This works on the SQLite store of this machine's home. For PostgreSQL, use pg_dump and pg_restore",
    );
  }
  return openHome();
}

async function backup(file: string): Promise<void> {
  const { backUp } = await import('../../server/backup/backup.js');
  await backUp(sqliteHome(), file);
  note(`Wrote ${file}`);
}

async function restore(file: string): Promise<void> {
  const home = sqliteHome();
  await (await import('../../server/backup/restore.js')).restoreBackup(home, file, note);
  const deadline = performance.now() + MINUTE;
  while (isAnnounced(home) && !(await findSidecar(home))) {
    if (performance.now() > deadline)
      throw new ZonegateError('unavailable', 'The sidecar did not come back. See its log');
    await sleep(50);
  }
  note(`Restored ${file}. Any store that it replaced is kept in ${home.folder}.`);
}

async function copy(url = process.env.ZONEGATE_DATABASE_URL ?? ''): Promise<void> {
  const [{ copyStore }, { isPostgresUrl, openStore }] = await Promise.all([
    import('../../store/copy.js'),
    import('../../store/open.js'),
  ]);
  if (!isPostgresUrl(url)) throw new ZonegateError('invalid_request', 'Give the destination as postgres://…');
  const home = openHome();
  if (await findSidecar(home)) {
    throw new ZonegateError('conflict', 'Stop the sidecar first, or what it records from now on would be left behind');
  }
  await (await (await import('../../store/home-store.js')).openHomeStore(home)).close();
  const destination = await openStore(url);
  const rows = await copyStore(home.database, destination, (table) => note(`Copying ${table}`)).finally(() =>
    destination.close(),
  );
  note(`Copied ${rows} rows. Set ZONEGATE_DATABASE_URL, and start the sidecar.`);
}
