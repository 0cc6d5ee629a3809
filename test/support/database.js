import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { onTestFinished } from 'vitest';

/** Runs one statement on a PostgreSQL server. */
export async function runSql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of an empty PostgreSQL database for the current test. With no server named, nothing: that means SQLite. */
export async function scratchDatabase(server = process.env.ZONEGATE_TEST_POSTGRES) {
  if (!server) return undefined;
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await runSql(server, `create database ${name}`);
  onTestFinished(() => runSql(server, `drop database ${name} with (force)`));
  return Object.assign(new URL(server), { pathname: name }).href;
}
