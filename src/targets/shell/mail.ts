const HIDDEN: [RegExp, string][] = [
  [/\r(?!\n)/, 'mail programs differ on where the lines of this message end'],
  [/<#(?:part|external)\b|^(?:attach|fcc):/im, 'the message tells the mail program to open a file'],
  [/^~[!-~]/m, 'a line of the message may be a command to the mail program'],
  [/^content-transfer-encoding:\s*(?:base64|quoted-printable)/im, 'the text of the message is encoded'],
];

/** Why a message that is given to a mail program may do more than its headers say. */
export function whyMailIsOpaque(message: string): string | undefined {
  return HIDDEN.find(([pattern]) => pattern.test(message))?.[1];
}
