/** A set of agents: some by name, and groups, each of which is every name that starts with some text. */
export class Agents {
  /** It also holds the empty name, under which the deployment's own records are kept. */
  static readonly all = new Agents([], ['']);

  private constructor(
    readonly names: readonly string[],
    readonly prefixes: readonly string[],
  ) {}

  /** One agent, even if its name ends in a star. */
  static only(name: string): Agents {
    return new Agents([name], []);
  }

  /** Each pattern is a name, or a group such as `ann/*`. No patterns means no agents. */
  static matching(patterns: readonly string[]): Agents {
    return new Agents(
      patterns.filter((pattern) => !isGroup(pattern)),
      patterns.filter(isGroup).map((group) => group.slice(0, -1)),
    );
  }

  get isAll(): boolean {
    return this.prefixes.includes('');
  }

  /** The name of its one agent, if it can hold no other. */
  get single(): string | undefined {
    return this.prefixes.length === 0 && this.names.length === 1 ? this.names[0] : undefined;
  }

  get patterns(): string[] {
    return [...new Set([...this.names, ...this.prefixes.map((prefix) => `${prefix}*`)])];
  }

  has(name: string): boolean {
    return this.names.includes(name) || this.#hasGroup(name);
  }

  /** Whether it holds every agent that `other` could ever hold. */
  covers(other: Agents): boolean {
    return other.names.every((name) => this.has(name)) && other.prefixes.every((prefix) => this.#hasGroup(prefix));
  }

  /** The agents that are in both. */
  within(other: Agents): Agents {
    const names = [...this.names, ...other.names].filter((name) => this.has(name) && other.has(name));
    const prefixes = [...this.prefixes, ...other.prefixes].filter((it) => this.#hasGroup(it) && other.#hasGroup(it));
    return new Agents([...new Set(names)], [...new Set(prefixes)]);
  }

  overlaps(other: Agents): boolean {
    return this.within(other).patterns.length > 0;
  }

  toString(): string {
    return this.patterns.map((pattern) => JSON.stringify(pattern)).join(', ') || 'no agent';
  }

  #hasGroup(prefix: string): boolean {
    return this.prefixes.some((own) => prefix.startsWith(own));
  }
}

export function isGroup(pattern: string): boolean {
  return pattern.endsWith('*');
}
