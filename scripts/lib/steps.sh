# shellcheck shell=bash
# Sourced by the scripts that run many checks, so that one failure does not hide the next.

failures=()

# step NAME COMMAND...
step() {
  local name=$1 start=$SECONDS
  shift
  say "$name"
  "$@" || failures+=("$name")
  say "$name: $((SECONDS - start)) s"
}

finish() {
  if ((${#failures[@]})); then
    printf 'failed: %s\n' "${failures[@]}" >&2
    exit 1
  fi
  say "All passed in $SECONDS s"
}
