const HOST = /^(?:[a-z][a-z0-9+.-]*:\/\/)?([^\s/@]*@)?([\w*-]{1,63}(?:\.[\w*-]{1,63}){1,20})(?=$|[:/?])/i;
const LONGEST_HOST = 253;

/** What the keys of a domain and of all its subdomains start with. */
export function domainPrefix(domain: string): string {
  return `@${domain.toLowerCase().split('.').reverse().join('.')}.`;
}

/** What the keys of the addresses at exactly this domain start with. */
export function addressPrefix(domain: string): string {
  return `${domainPrefix(domain)}@`;
}

/**
 * A value's key in an index, where one range then holds a whole domain. It is a stored format.
 *
 * @example domainFirst('ann@mail.acme.example') // '@example.acme.mail.@ ann@mail.acme.example'
 */
export function domainFirst(value: string): string {
  const [, local, host] = HOST.exec(value) ?? [];
  if (!host || host.length > LONGEST_HOST) return value;
  return `${local ? addressPrefix(host) : `${domainPrefix(host)}/`} ${value}`;
}

export function valueOfKey(key: string): string {
  return key.replace(/^@\S+\.[@/] /, '');
}
