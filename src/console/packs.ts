import type { PackOffer } from '../schema/grant.js';
import { get, request } from './api.js';
import { button, type Child, card, command, goTo, h, link, pathTo, showNotice } from './dom.js';
import { enrollment } from './enroll.js';
import { browserKey, type Signer } from './key.js';
import { ruleList } from './rules.js';

const DAYS = ['1', '7', '30', '90'];

/** The packs to choose from, and the terms of the chosen one to sign. */
export async function packsCard(chosen: string | undefined, agent = 'default'): Promise<Child> {
  const { packs } = await get<{ packs: PackOffer[] }>('packs');
  const pack = packs.find(({ name }) => name === chosen);
  if (!pack) {
    const links = packs.map(({ name }) =>
      h('a', { class: 'button', href: `#/${pathTo('grants', { pack: name })}` }, name),
    );
    return card(
      "Sign a pack's grant",
      h('p', 'muted', 'A pack covers everyday work with one service.'),
      h('div', 'actions', links),
    );
  }
  const key = await browserKey();
  return card(
    `The pack for ${pack.about}`,
    h('p', {}, "It lets the agent call each of the pack's tools, with:"),
    ruleList(pack.terms.allow),
    key?.signer?.signsDrafts
      ? signingForm(pack, agent, key.signer)
      : [
          enrollment(key),
          h('p', {}, 'The terminal can sign it too:'),
          command(`zonegate grant --pack ${pack.name} --for 30d`),
        ],
    h('p', {}, link('grants', 'Choose another pack')),
  );
}

function signingForm({ name, terms }: PackOffer, agent: string, signer: Signer): Child {
  const agentField = h('input', {
    id: 'pack-agent',
    value: agent,
    required: true,
    spellcheck: 'false',
    autocapitalize: 'off',
  });
  const daysField = h(
    'select',
    { id: 'pack-days' },
    DAYS.map((days) => h('option', { selected: days === '30' }, days)),
  );
  const sign = button('Sign', 'primary', async () => {
    if (!form.reportValidity()) return;
    const sub = agentField.value.trim();
    const grant = await signer.signGrant({ claims: { ...terms, sub }, seconds: Number(daysField.value) * 86_400 });
    await request('POST', 'grants', { grant });
    await goTo('grants');
    showNotice(`Signed the grant of the pack ${name}, for ${sub}.`);
  });
  const form = h('form', 'filters terms', h('label', {}, 'Agent', agentField), h('label', {}, 'Days', daysField), sign);
  form.addEventListener('submit', (event) => event.preventDefault());
  return form;
}
