// Paths, file modes and command lines are judged by POSIX rules, which would give wrong answers there.
if (process.platform === 'win32') {
  process.stderr.write(
    'zonegate: Windows is not supported. Run Zonegate and your agent inside WSL: https://learn.microsoft.com/windows/wsl/install\n',
  );
  // Claude Code runs the tool after any status of its hook but 2.
  process.exit(process.argv[2] === 'hook' ? 2 : 1);
}
