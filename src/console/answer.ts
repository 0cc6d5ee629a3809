import type { Explanation, GrantOffer } from '../schema/explanation.js';
import { isPerson, mayChange, request } from './api.js';
import { badge, button, type Child, card, command, h, showNotice, time } from './dom.js';
import { enrollment } from './enroll.js';
import { type BrowserKey, browserKey } from './key.js';
import { answer, takeBackButton } from './queue.js';
import { ruleLine } from './rules.js';
import { withKey } from './shortcuts.js';
import { standingWord } from './wording.js';

/** Where the user approves or rejects a call. It signs nothing but the drafts that it shows. */
export async function answerPanel(decision: Explanation): Promise<Child> {
  const { id, status, offer, approval } = decision;
  const isOffered = offer.once ?? offer.standing;
  if (!isOffered && !approval && status !== 'pending') return undefined;
  const key = await browserKey();
  const sendNo = (): Promise<unknown> => request('POST', `approvals/${id}/rejection`);
  const reject =
    mayChange() &&
    withKey(
      'r',
      button('Reject', 'danger', () => answer(decision, 'Rejected', sendNo, false)),
    );
  const panel = card(
    'Your answer',
    h('p', 'state', badge(standingWord(decision)), ' ', outcomeOf(decision)),
    mayChange() && approval?.status === 'live' && h('div', 'actions', takeBackButton(id)),
    status === 'pending'
      ? choices(decision, key, reject)
      : isOffered &&
          h('details', { id: `anyway-${status}` }, h('summary', {}, 'Sign anyway'), choices(decision, key, false)),
  );
  panel.classList.add('answer');
  return panel;
}

function outcomeOf({ status, approval, offer }: Explanation): Child {
  if (status !== 'approved' || !approval) return offer.whyNotOnce && `${offer.whyNotOnce}.`;
  switch (approval.status) {
    case 'live':
      return ['The call has not run yet. It may until ', time(approval.expiresAt), '.'];
    case 'spent':
      return 'The agent made the call again, and it was let through.';
    case 'expired':
      return 'The approval ran out before the agent made the call again.';
    case 'revoked':
      return 'The approval was revoked.';
  }
}

function choices(call: Explanation, key: BrowserKey | undefined, reject: Child): Child {
  const { id, tool, decision, status, offer } = call;
  const signer = key?.signer;
  if (!signer && isPerson()) {
    return [
      h('p', {}, 'Your key is no longer in this browser. To approve, sign out and in again.'),
      h('div', 'actions', reject),
    ];
  }
  if (!signer) {
    // A read-only session is not shown a call's secrets, so it has no offer where the terminal has one.
    const mayRunOnce = offer.once || (status === 'pending' && !mayChange());
    return [
      enrollment(key),
      h('p', {}, key ? 'Or approve there:' : 'Approve in your terminal:'),
      command(`zonegate approve ${id}${mayRunOnce ? '' : ' --remember'}`),
      h('div', 'actions', reject),
    ];
  }
  const { once, session, standing, unremembered } = offer;
  const consent = decision === 'deny' ? h('input', { type: 'checkbox' }) : undefined;
  const signing = (
    label: string,
    kind: string,
    drafts: (GrantOffer | undefined)[],
    verb: string,
    shortcut?: string,
  ): Child => {
    const send = async (): Promise<unknown> => {
      const [grant, approval] = await Promise.all(drafts.filter((draft) => draft !== undefined).map(signer.signGrant));
      return request('POST', 'grants', { grant, approval });
    };
    const control = button(label, kind, () =>
      once ? answer(call, verb, send, true) : send().then(() => showNotice(`${verb}.`)),
    );
    control.disabled = consent !== undefined;
    consent?.addEventListener('change', () => control.toggleAttribute('disabled', !consent.checked));
    return shortcut && status === 'pending' ? withKey(shortcut, control) : control;
  };
  const consentLabel =
    consent && h('label', 'consent', consent, 'I have read where this came from, and I want the call to go there.');
  if (consent && status === 'pending') withKey('x', consent, consentLabel);
  return [
    consentLabel,
    h(
      'div',
      'actions',
      once && signing('Approve once', 'primary', [once], 'Approved once', 'a'),
      once && session && signing('Approve for this session', '', [session, once], 'Approved for the session', 's'),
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
        signing(once ? 'Approve and remember' : 'Remember', '', [standing, once], 'Remembered as a grant'),
      ),
  ];
}
