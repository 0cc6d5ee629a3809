interface Named {
  name: string;
  namespace?: string | undefined;
}

/** As the SDK shows it. A deferred tool with no namespace is called under its own name as one. */
export function qualifiedName({ name, namespace }: Named): string {
  return namespace && namespace !== name ? `${namespace}.${name}` : name;
}

/** The name by which the sidecar knows a tool. The model's call, where there is one, also tells of a wrapper's namespace. */
export function nameOf(tool: { name: string }, call?: Named): string {
  if (call?.namespace && call.name === tool.name) return qualifiedName(call);
  // The SDK does not export this symbol, and its CommonJS build has another.
  const key = Object.getOwnPropertySymbols(tool).find(({ description }) => description === 'functionToolNamespace');
  return qualifiedName({ name: tool.name, namespace: key && Reflect.get(tool, key) });
}
