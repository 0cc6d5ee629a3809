import fc from 'fast-check';

const PIECES = [
  ...'aZ1.@/\\:#-_+%&;,"\'`()<>[]{}*?=~$! \n\t|',
  ...[
    '..',
    '://',
    'http',
    'https://',
    'www.',
    'mailto:',
    'file:',
    '.example',
    '.md',
    'channel',
    'id ',
    '&amp;',
    '\\u',
    '%2f',
  ],
  ...[
    '中',
    '。',
    '“',
    'é',
    'ع',
    '\u0301',
    '\u200b',
    '\ud83d',
    '😀',
    '\0',
    '--- ',
    '+++ ',
    'diff --git a/',
    ' b/',
    'token=',
  ],
];

/** Short strings made of what parsers treat specially. */
export const motif = (maxLength) =>
  fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength }).map((pieces) => pieces.join(''));
