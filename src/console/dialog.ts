import { type Child, h } from './dom.js';

/** Whether the user, having read `details`, chose the button named `yes`. */
export function ask(question: string, details: Child, yes: string, kind: string): Promise<boolean> {
  const choice = (label: string, attributes: Record<string, string | boolean>, answer: string): Child => {
    const control = h('button', { type: 'button', ...attributes }, label);
    control.addEventListener('click', ({ detail: clicks }) => clicks > 1 || dialog.close(answer));
    return control;
  };
  const dialog = h(
    'dialog',
    { 'aria-labelledby': 'question' },
    h('h2', { id: 'question' }, question),
    h('div', { class: 'details', tabindex: '0' }, details),
    h('div', 'actions', choice('Cancel', { autofocus: true }, ''), choice(yes, { class: kind }, 'yes')),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    }),
  );
}

export function cancelDialog(): void {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close('');
}
