/** What the commands of one session share: a loopback and a list of processes, neither of them the host's. */
export const NAMESPACE_OPTIONS = [
  ...['--unshare-user', '--unshare-net', '--unshare-pid', '--unshare-ipc', '--die-with-parent'],
  // No command sees these files. Each is given a part of them, in a namespace of its own.
  ...['--dev-bind', '/', '/', '--proc', '/proc'],
];

export function namespacesRefused(complaint: string): string {
  return `The system does not let bubblewrap make namespaces (${complaint.trim()}). Allow unprivileged user namespaces, as docs/sandbox.md says`;
}
