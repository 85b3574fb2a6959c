# shellcheck shell=bash

fail() {
  printf 'apply.sh: %s\n' "$1" >&2
  exit 1
}

note() {
  printf '    %s\n' "$1"
}

pause() {
  sleep "${POLL_SECONDS:-15}"
}

# need VARIABLE WHAT
need() {
  [[ -n ${!1:-} ]] || fail "set $1 to $2, and run this again"
}

need_tool() {
  command -v "$1" >/dev/null || fail "$1 was not found. Install it, or put it on the PATH"
}

# refuse_if_any PROBLEM ADVICE CASES, with one case to a line
refuse_if_any() {
  [[ -n $3 ]] || return 0
  fail "$1:
$(awk 'NR <= 10 { print "  " $0 } END { if (NR > 10) print "  and " NR - 10 " more" }' <<<"$3")
$2"
}

# Runs a command, and keeps what it prints in $answer.
try() {
  answer=$("$@" 2>"$ERRORS" </dev/null)
}

fail_with_output() {
  [[ -z $answer ]] || printf '%s\n' "$answer" >&2
  cat "$ERRORS" >&2
  fail "this command failed: $*"
}

# As try, but the command must succeed.
run() {
  try "$@" || fail_with_output "$@"
}

# As run, but $answer is empty if the cloud says that there is no such resource.
run_unless_gone() {
  if ! try "$@"; then
    grep -Eq '\((Resource)?NotFoundException\)|\) NOT_FOUND: ' "$ERRORS" || fail_with_output "$@"
    answer=
  fi
}

# Adds a line to the journal.
remember() {
  printf '%s\n' "$*" >>"$JOURNAL"
}

remembers() {
  [[ -f $JOURNAL ]] && grep -Fqx -- "$*" "$JOURNAL"
}

# Prints the rest of the journal's first line that starts with these words.
recall() {
  [[ ! -f $JOURNAL ]] || awk -v start="$* " 'index($0, start) == 1 { print substr($0, length(start) + 1); exit }' "$JOURNAL"
}

confirm() {
  local reply=
  printf '\nThis cannot be undone:\n'
  printf '  %s\n' "$@"
  [[ ${CONFIRM:-} != yes ]] || return 0
  printf 'Type yes to go on: '
  read -r reply || true
  [[ $reply == yes ]] || fail 'the answer was not yes'
}

# step NUMBER SUMMARY. It is false if an earlier run finished the step.
step() {
  step_number=$1
  step_summary=$2
  how_to_roll_back='plan the earlier configuration against a fresh import, and export that.'
  printf '\n==> Step %s of %s: %s\n' "$1" "$STEPS" "$2"
  remembers "finished step $1" || return 0
  note 'An earlier run did this.'
  return 1
}

end_step() {
  remember "finished step $step_number"
}

# The next export removes a journal that starts so, since the same change may be planned again on another day.
close_journal() {
  remembers 'The script ran to its end.' && return
  { printf 'The script ran to its end.\n' && cat "$JOURNAL"; } >"$JOURNAL.new"
  mv "$JOURNAL.new" "$JOURNAL"
}

on_exit() {
  local status=$?
  rm -f "$ERRORS"
  if ((status == 0)); then
    return
  elif [[ -z ${step_number:-} ]]; then
    printf 'This run changed nothing.\n' >&2
  else
    printf '\nStopped in step %s of %s: %s\n' "$step_number" "$STEPS" "$step_summary" >&2
    printf 'Whatever a service or Kafka has started goes on without this script.\n' >&2
    printf 'To resume, run it again.\nTo roll back, %s\n' "$how_to_roll_back" >&2
  fi
}

main() {
  [[ $* == '' || $* == --check ]] || fail 'the only option is --check'
  ERRORS=$(mktemp)
  trap on_exit EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
  printf '==> Checking that the plan still fits\n'
  need_tool awk
  check
  if [[ $* == --check ]]; then
    printf 'The checks pass. Nothing was changed.\n'
    return
  fi
  touch "$JOURNAL" || fail "the journal can't be written. Copy this folder to where it can"
  apply
  close_journal
}
