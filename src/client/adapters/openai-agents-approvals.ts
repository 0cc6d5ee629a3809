import { RunContext } from '@openai/agents';

const guardedNames = new Set<string>();

/** Makes `alwaysApprove` a plain yes for a tool. The SDK would let it cover calls that nobody saw, or that got a no. */
export function keepApprovalsPerCall(tool: string): void {
  if (guardedNames.size === 0) {
    const { approveTool } = RunContext.prototype;
    RunContext.prototype.approveTool = function (item, options) {
      // A namespace may have been put before the name.
      const isGuarded = [...guardedNames].some((name) => `.${item.name}`.endsWith(`.${name}`));
      approveTool.call(this, item, isGuarded ? { ...options, alwaysApprove: false } : options);
    };
  }
  guardedNames.add(tool);
}

/**
 * Whether the user said yes to this very call. A standing yes, as a stored run may hold, answers nothing.
 * `isToolApproved` finds a namespaced or deferred tool only by a key that is private to the SDK.
 */
export function isApproved(context: RunContext, tool: string, call: string): boolean {
  const approved = context.toJSON().approvals[tool]?.approved;
  return Array.isArray(approved) && approved.includes(call);
}
