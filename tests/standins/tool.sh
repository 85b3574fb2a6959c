#!/usr/bin/env bash
# Linked under the name of each tool. It hands the call to serve.py in $STAGE, or to the real tool in $REAL_TOOLS.
#
# With $KILL_SIGNAL, it stops the script at $SCRIPT_PID twice for each call that changes something: the first time before
# the call takes effect, and the second time after. $KILL_EVERY=3 does so only for every third such call.
tool=${0##*/}
call="$tool $*"

forward() {
  local out err status
  if [[ -n ${REAL_TOOLS:-} ]]; then
    "$REAL_TOOLS/$tool" "$@"
    return
  fi
  [[ $tool != aws ]] || set -- "$@" "--cli-error-format=${AWS_CLI_ERROR_FORMAT:-}"
  printf '%s\0' "$tool" "$@" >"$STAGE/request"
  { IFS= read -rd '' out && IFS= read -rd '' err && read -r status; } <"$STAGE/reply"
  printf '%s' "$out"
  printf '%s' "$err" >&2
  return "$status"
}

# is_new FILE is true only the first time that it is asked about this call.
is_new() {
  ! grep -Fqxs -- "$call" "$STAGE/$1" && printf '%s\n' "$call" >>"$STAGE/$1"
}

stop_script() {
  kill "-$KILL_SIGNAL" "$SCRIPT_PID"
  exit 1
}

changes=' (--)?(create|alter|update|delete|execute|verify|election-type)'
if [[ -z ${KILL_SIGNAL:-} || ! $call =~ $changes || $call =~ --generate-cli-skeleton|\ --help$ ]]; then
  forward "$@"
  exit
fi
if is_new changes && (($(wc -l <"$STAGE/changes") % ${KILL_EVERY:-1} == 0)); then
  is_new killed-before
  stop_script
fi
forward "$@" || exit
if grep -Fqxs -- "$call" "$STAGE/killed-before" && is_new killed-after; then
  stop_script
fi
