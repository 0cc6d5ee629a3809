const WORDS_FOR_BOOLEANS = new Map([
  [true, /^(?:true|yes|on|t|y|1)$/i],
  [false, /^(?:false|no|off|f|n|0)$/i],
]);

/** Whether a tool or a host may mean `constant` by a value of another type, as `"true"` for `true` or `["ann"]` for `"ann"`. */
export function standsFor(value: unknown, constant: unknown): boolean {
  if (Array.isArray(value)) return value.some((member) => member === constant || standsFor(member, constant));
  if (value === undefined || typeof value === 'object' || typeof value === typeof constant) return false;
  const text = String(value).trim();
  if (typeof constant === 'boolean') return WORDS_FOR_BOOLEANS.get(constant)?.test(text) === true;
  return typeof constant === 'number' ? text !== '' && Number(text) === constant : text === constant;
}
