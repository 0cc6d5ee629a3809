import { z } from 'zod';

const comingWriteSchema = z.object({
  decision: z.string(),
  path: z.string(),
  anything: z.boolean().describe('The call runs in this folder, and does not name what it changes'),
});
export type ComingWrite = z.infer<typeof comingWriteSchema>;

/** What a confined command may touch. Paths are absolute, with symlinks followed. */
export const sandboxPlanSchema = z.object({
  write: z.array(z.string()).describe('The folders and files that it may change, besides a /tmp of its own'),
  projects: z
    .array(z.string())
    .describe('The workspaces among those. It may only read one that it neither starts in nor names'),
  read: z.array(z.string()).describe('Those that it may read too. Some may not exist'),
  urls: z.array(z.string()).describe('The rules that let it connect. When one goes, its connections are closed'),
  coming: z.array(comingWriteSchema).describe('Writes that the user is being asked about, or has just approved'),
  observed: z.boolean().describe('Its agent is observed, so it may change the project that it starts in with no grant'),
  home: z.string().describe("The user's home"),
  private: z.array(z.string()).describe('Unreadable wherever they lie'),
  readOnly: z.array(z.string()).describe('Unchangeable wherever they lie'),
  guarded: z
    .object({
      names: z.array(z.string()).describe('Runs of path segments'),
      markdownFolders: z.array(z.string()).describe('The same, for the Markdown files in them'),
      closedFolders: z.array(z.string()).describe('The same, for the folders in which no name may be added'),
    })
    .describe('Guard and instruction files, which stay read-only'),
});
export type SandboxPlan = z.infer<typeof sandboxPlanSchema>;

/** A connection from a confined command of the tool `Bash` is a call of `Bash:connect`. */
export const CONNECTS = ':connect';

/** The tool whose grants apply to a call of `tool` too. */
export function connectingTool(tool: string): string | undefined {
  return tool.endsWith(CONNECTS) ? tool.slice(0, -CONNECTS.length) : undefined;
}
