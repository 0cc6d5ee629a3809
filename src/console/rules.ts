import { type Child, destination, h } from './dom.js';
import { type AnyRule, anyOfKind, limitsOf } from './wording.js';

export function ruleLine(rule: AnyRule): Child {
  const covered = anyOfKind(rule) ?? [h('span', 'muted', `${rule.kind} `), destination(rule.match)];
  return h('li', {}, covered, h('span', 'muted', limitsOf(rule)));
}

export function ruleList(rules: AnyRule[]): Child {
  return h('ul', 'rules', rules.length > 0 ? rules.map(ruleLine) : h('li', 'muted', 'calls with no destination'));
}
