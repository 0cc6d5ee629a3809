import type { Redirect, Redirection } from 'unbash';
import type { Analysis, Doubt } from './analysis.js';
import { isStream, pathsOf } from './paths.js';
import type { State, Stream } from './state.js';
import { expandHereDoc, expandValue, expandWord } from './words.js';
import { isZshRedirection } from './zsh.js';

interface Streams {
  input: Stream;
  replacesInput: boolean;
  divertsOutput: boolean;
  doubts: Doubt[];
}

/** Adds the files that redirections open, and tells what becomes of the command's input and output. */
export function redirect(
  analysis: Analysis,
  list: readonly Redirection[],
  state: State,
  input: Stream,
  followsPipe: boolean,
): Streams {
  const streams: Streams = { input, replacesInput: false, divertsOutput: false, doubts: [] };
  for (const node of list) {
    const { descriptor, operator } = node;
    if (descriptor?.type === 'FileDescriptorVariable') analysis.opaque(`{${descriptor.name}}`, 'it sets a variable');
    const stream = descriptor?.type === 'FileDescriptor' ? descriptor.value : operator.startsWith('<') ? 0 : 1;
    let content: Stream;
    if (node.type === 'HereDoc') {
      content = expandHereDoc(analysis, node, state);
    } else if (node.type === 'Redirect') {
      content = open(analysis, node, stream, state, streams.doubts);
    } else if (node.target) {
      const { text, unknown, glob } = expandValue(analysis, node.target, state);
      content = unknown || glob ? undefined : `${text}\n`;
    }
    if (stream === 1) streams.divertsOutput = true;
    if (stream !== 0) continue;
    // Given two inputs, or a pipe and one more, bash reads the last and zsh reads both.
    streams.input = streams.replacesInput || followsPipe ? undefined : content;
    streams.replacesInput = true;
  }
  return streams;
}

function open(
  analysis: Analysis,
  { operator, target }: Redirect,
  stream: number,
  state: State,
  doubts: Doubt[],
): Stream {
  if (!target) return undefined;
  if (isZshRedirection(stream, operator, target.text)) {
    analysis.opaque(operator + target.text, 'zsh reads this redirection differently from bash');
  }
  // A file that is open for reading on another descriptor can be opened again for writing, through /dev/fd.
  const effect = operator === '<' && stream === 0 ? 'read' : 'write';
  const args = expandWord(analysis, target, state);
  for (const { text, unknown, expanded } of args) {
    if (unknown || (state.lost && !text.startsWith('/'))) {
      analysis.opaque(operator + target.text, 'the file of a redirection is known only when it runs');
    }
    if (unknown) continue;
    if (expanded) doubts.push({ why: 'the file of a redirection is an expansion', effect: 'read', expanded });
    if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(text)) {
      if (/^0+-?$/.test(text)) analysis.opaque(operator + text, 'it could open the input again for writing');
    } else if (!isStream(text, effect)) {
      if (/^\/dev\/(?:tcp|udp)\//.test(text)) analysis.opaque(operator + text, 'it opens a network connection');
      analysis.add(pathsOf(analysis, text, { param: analysis.context.param, effect }, state));
    }
  }
  return target.text === '/dev/null' ? '' : undefined;
}
