import { h } from './dom.js';

/** Lets `key` work a control while that is on the page, and shows the key on it or on its `label`. */
export function withKey<Control extends HTMLElement>(key: string, control: Control, label: Element = control): Control {
  control.setAttribute('aria-keyshortcuts', key);
  label.append(h('kbd', { 'aria-hidden': 'true' }, key));
  return control;
}

addEventListener('keydown', (event) => {
  const { key, target, repeat, ctrlKey, metaKey, altKey } = event;
  const isTyping = target instanceof Element && target.matches('input:not([type="checkbox"]), select');
  if (repeat || ctrlKey || metaKey || altKey || isTyping || document.querySelector('dialog[open]')) return;
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
});
