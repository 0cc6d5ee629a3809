import { get, isPerson, mayChange } from './api.js';
import { type Child, card, command, empty, h } from './dom.js';

/** What leads to a first check, for as long as there has been none. */
export async function firstSteps(): Promise<Child> {
  if ((await get<{ decisions: unknown[] }>('decisions?limit=1')).decisions.length > 0) return undefined;
  if (isPerson() || !mayChange())
    return empty('No call has been checked yet', 'Calls appear here once an agent that you may see has made one.');
  const call = JSON.stringify({ session: 'first', tool: 'send_email', args: { to: 'ann@acme.example' } });
  return card(
    'No call has been checked yet',
    h(
      'p',
      {},
      'Make a token for a host, and check a call with it. No grant covers the call, so it will wait here for you.',
    ),
    command('export ZONEGATE_TOKEN=$(zonegate token create --scope host)'),
    command(`curl ${location.origin}/v1/check -H "Authorization: Bearer $ZONEGATE_TOKEN" -d '${call}'`),
    h('p', {}, 'Then put Zonegate in front of your own agent. This lists the hosts that it can set up:'),
    command('zonegate setup --help'),
  );
}
