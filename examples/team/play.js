import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Zonegate } from 'zonegate/client';
import { startProvider } from './provider.js';
import { withTwoSidecars } from './sidecars.js';

const PEOPLE = {
  alice: { name: 'Alice Ito', email: 'alice@acme.example', email_verified: true },
  bob: { name: 'Bob Ray', email: 'bob@acme.example', email_verified: true },
  carol: { name: 'Carol Diaz', email: 'carol@acme.example', email_verified: true },
};
const agentsOf = (person) => `people/${PEOPLE[person].email}/*`;
const assistantOf = (person) => `people/${PEOPLE[person].email}/assistant`;

const [database] = process.argv.slice(2);
if (!database) {
  console.error('Give the URL of an empty PostgreSQL database: node examples/team/play.js postgres://…');
  process.exit(2);
}
const secret = randomUUID();
const settings = { ZONEGATE_DATABASE_URL: database, ZONEGATE_OIDC_CLIENT_SECRET: secret };

await withTwoSidecars(settings, async ({ urls: [consoleUrl, agentsUrl], folder, terminal }) => {
  const alice = terminal('first');
  const client = { client_id: 'zonegate', client_secret: secret, redirect_uris: [`${consoleUrl}/console`] };
  const { issuer } = await startProvider(PEOPLE, client);

  const assistants = {};
  for (const person of ['bob', 'carol']) {
    const token = await alice('token', 'create', '--agent', assistantOf(person));
    assistants[person] = new Zonegate({ url: agentsUrl, token });
  }

  /** A person asks their assistant for a mail, and it calls the tool. */
  async function mail(person, to, options) {
    const session = assistants[person].session('monday', options);
    await session.userMessage(`Mail the offer to ${to}`);
    const send = session.guard('send_email', () => 'sent');
    const outcome = await send({ to, body: 'Our offer is attached.' }).catch((error) => `refused. ${error.message}`);
    console.log(`   ${person}'s assistant mails ${to}: ${outcome}`);
  }

  console.log("1. Alice owns the deployment. She names the provider, and lets everyone's agents mail colleagues.");
  const provider = ['--issuer', issuer, '--client-id', 'zonegate', '--url', consoleUrl];
  await alice('provider', 'set', ...provider, '--agent', 'people/{email}/*');
  await alice('grant', '--agent', 'people/*', '--tool', 'send_email', '--email', '*@acme.example');
  await mail('bob', 'alice@acme.example');
  await mail('carol', 'alice@acme.example');

  console.log("2. She enrolls Bob's key for his own agents. He lets them mail a client.");
  const token = await alice('token', 'create', '--scope', 'approver', '--agent', agentsOf('bob'));
  const bob = terminal('bob', { ZONEGATE_URL: consoleUrl, ZONEGATE_ADMIN_TOKEN: token });
  writeFileSync(join(folder, 'bob.json'), await bob('key', 'public'));
  await alice('key', 'enroll', 'bob.json', '--name', PEOPLE.bob.name, '--agent', agentsOf('bob'));
  const grantClient = (agent) => bob('grant', '--agent', agent, '--tool', 'send_email', '--email', '*@client.example');
  await grantClient(agentsOf('bob'));
  await mail('bob', 'kim@client.example');
  await mail('bob', 'sam@supplier.example');
  const outcome = await grantClient(assistantOf('carol')).catch(({ stderr }) => stderr.trim().split('\n').at(-1));
  console.log(`   Bob grants the same for Carol's assistant: ${outcome}`);

  console.log(`3. Carol's assistant waits for her. Open ${consoleUrl}/console and sign in as carol.`);
  await mail('carol', 'kim@client.example', { wait: 15 * 60_000 });

  console.log("4. Bob's assistant gives a sub-agent one of the two people that Bob named.");
  const task = assistants.bob.session('tuesday');
  await task.userMessage('Mail the agenda to alice@acme.example and carol@acme.example');
  const helper = task.child('tuesday-helper', { limits: { allow: [{ kind: 'email', match: 'alice@acme.example' }] } });
  for (const to of ['alice@acme.example', 'carol@acme.example']) {
    const { allow, reasons } = await helper.check('send_email', { to, body: 'The agenda' });
    console.log(`   the sub-agent mails ${to}: ${allow ? 'sent' : `refused. ${reasons[0].message}`}`);
  }

  console.log('5. The log:');
  console.log(await alice('audit', '--type', 'grant,approval,rejection,decision'));
  await alice('audit', 'verify');
});
// The provider, and a call that still waits, end with the process.
process.exit();
