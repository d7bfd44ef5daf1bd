#!/bin/sh
# The plugin's hooks. Each exits with 0: Claude Code takes a 2 as a reason to refuse the plan, so
# a broken install would refuse every one.

tell_user() {
  printf '{"systemMessage": "%s"}\n' "$1"
}

require_descartes() {
  command -v descartes >/dev/null 2>&1 && return
  tell_user "Descartes cannot check plans: the descartes command is not on PATH. In a checkout of \
its repository, run 'cargo install --locked --path crates/descartes-cli' (or, from anywhere, \
'cargo install --locked --git URL descartes-cli' with the repository's URL). Then restart Claude Code."
  exit 0
}

case $1 in
start)
  require_descartes
  ;;
gate)
  [ "${DESCARTES_GATE:-}" = off ] && exit 0
  require_descartes
  descartes hook ||
    tell_user "Descartes could not check this plan: 'descartes hook' failed. Run 'descartes doctor' to see why."
  ;;
read-only)
  # A skill's allowed-tools end with its turn, and the agent works on past that. The user's own
  # `ask` and `deny` rules outrank this.
  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
  ;;
esac
exit 0
