import type { Explanation, GrantOffer } from '../schema/explanation.js';
import { isPerson, mayChange, request } from './api.js';
import { badge, button, type Child, card, command, h, showNotice } from './dom.js';
import { ruleLine } from './grants.js';
import { type BrowserKey, browserKey } from './key.js';

/** Where the user approves or rejects a call. It signs nothing but the drafts that it shows. */
export async function answerPanel(decision: Explanation): Promise<Child> {
  const { id, status, offer } = decision;
  if (!offer.once && !offer.standing && status !== 'pending') return undefined;
  const key = mayChange() && isSecureContext ? await browserKey() : undefined;
  const reject =
    mayChange() &&
    status === 'pending' &&
    button('Reject', 'danger', () => request('POST', `approvals/${id}/rejection`).then(() => showNotice('Rejected.')));
  const state = h('p', 'state', badge(status), offer.whyNotOnce && ` ${offer.whyNotOnce}.`);
  const panel = card(
    'Your answer',
    state,
    status === 'pending'
      ? choices(decision, key, reject)
      : h('details', {}, h('summary', {}, 'Sign anyway'), choices(decision, key, false)),
  );
  panel.classList.add('answer');
  return panel;
}

function choices({ id, tool, decision, offer }: Explanation, key: BrowserKey | undefined, reject: Child): Child {
  const submit = key?.submit;
  if (!submit && isPerson()) {
    return [
      h('p', {}, 'Your key is no longer in this browser. To approve, sign out and in again.'),
      h('div', 'actions', reject),
    ];
  }
  if (!submit) {
    return [
      key && [
        h('p', {}, 'To sign in this browser, enroll its key once, in your terminal:'),
        command(`zonegate console --enroll ${key.point}`),
      ],
      h('p', {}, key ? 'Or approve there:' : 'Approve in your terminal:'),
      command(`zonegate approve ${id}${offer.once ? '' : ' --remember'}`),
      h('div', 'actions', reject),
    ];
  }
  const { once, session, standing, unremembered } = offer;
  const consent = decision === 'deny' ? h('input', { type: 'checkbox' }) : undefined;
  const signing = (label: string, kind: string, drafts: (GrantOffer | undefined)[], message: string): Child => {
    const control = button(label, kind, async () => {
      await submit(drafts.filter((draft) => draft !== undefined));
      showNotice(message);
    });
    control.disabled = consent !== undefined;
    consent?.addEventListener('change', () => control.toggleAttribute('disabled', !consent.checked));
    return control;
  };
  return [
    consent && h('label', 'consent', consent, 'I have read where this came from, and I want the call to go there.'),
    h(
      'div',
      'actions',
      once && signing('Approve once', 'primary', [once], 'Approved. The call may run once.'),
      once &&
        session &&
        signing('Approve for this session', '', [session, once], 'Approved for the rest of the session.'),
      reject,
    ),
    once &&
      session &&
      h(
        'p',
        'muted',
        `For this session, ${tool} then counts as requested, and every destination of this call as named by you.`,
      ),
    standing &&
      h(
        'div',
        'remember',
        h(
          'p',
          {},
          `Or let the agent ${standing.claims.sub} call `,
          h('strong', {}, standing.claims.tools.join(', ')),
          ` for ${standing.seconds / 86_400} days, with:`,
        ),
        h(
          'ul',
          'rules',
          standing.claims.allow.map(ruleLine),
          standing.claims.allow.length === 0 && h('li', {}, 'no destination'),
          standing.claims.unattended && h('li', {}, 'no request from you'),
        ),
        unremembered.length > 0 && h('p', 'muted', `It will still ask about ${unremembered.join(', ')}.`),
        signing(once ? 'Approve and remember' : 'Remember', '', [standing, once], 'Remembered as a grant.'),
      ),
  ];
}
