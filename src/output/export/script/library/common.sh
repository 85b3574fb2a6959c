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

# progress TEXT prints it when it is news, and otherwise once a minute.
progress() {
  [[ $1 != "${last_progress:-}" ]] || ((SECONDS - progress_time >= 60)) || return 0
  last_progress=$1
  progress_time=$SECONDS
  note "$1"
}

# Runs a command, and keeps what it prints in $answer. The pipe only tells when the command ends.
try() {
  local status=0 patience=5 title=${*:1:3}
  { "$@" >"$OUTPUT" 2>"$ERRORS" </dev/null || exit; } | while read -rt "$patience" || (($? > 128)); do
    note "Waiting for an answer to: ${title#in_}"
    patience=60
  done || status=$?
  answer=$(<"$OUTPUT")
  return "$status"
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

is_pending() {
  ! remembers "finished step $1"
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
  how_to_roll_back='plan the earlier configuration after a refresh, and export that.'
  printf '\n==> Step %s of %s: %s\n' "$1" "$STEPS" "$2"
  ! is_pending "$1" || return 0
  note 'An earlier run did this.'
  return 1
}

end_step() {
  remember "finished step $step_number"
  [[ ! -e $JOURNAL.$step_number ]] || rm "$JOURNAL.$step_number"
}

# The next export removes a journal that starts so, since the same change may be planned again on another day.
close_journal() {
  remembers 'The script ran to its end.' && return
  { printf 'The script ran to its end.\n' && cat "$JOURNAL"; } >"$JOURNAL.new"
  mv "$JOURNAL.new" "$JOURNAL"
}

# Prints when the process started, which tells it from a later one with its number. It prints nothing once it has ended.
start_of() {
  { cut -d ' ' -f 22 "/proc/$1/stat" || LC_ALL=C TZ=UTC ps -o lstart= -p "$1" | tr -d ' '; } 2>/dev/null || true
}

# Each run adds itself to the lock, and the first that is still alive has it. So a run that was killed blocks nobody.
lock() {
  local host process start own
  own="$HOSTNAME $$ $(start_of $$)"
  printf '%s\n' "$own" >>"$HERE/apply.lock" || fail "$HERE can't be written. Copy this folder to where it can"
  while read -r host process start; do
    [[ "$host $process $start" != "$own" ]] || { held_lock=$HERE/apply.lock && return; }
    [[ $host == "$HOSTNAME" && $(start_of "$process") != "$start" ]] || break
  done <"$HERE/apply.lock"
  fail "another run is under way, as process $process on $host. If that has ended, delete $HERE/apply.lock"
}

on_exit() {
  local status=$?
  rm -f "$OUTPUT" "$ERRORS" ${held_lock:+"$held_lock"}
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
  OUTPUT=$(mktemp)
  ERRORS=$(mktemp)
  held_lock=
  trap on_exit EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
  if [[ $* != --check ]]; then
    lock
    mkdir -p "${JOURNAL%/*}"
  fi
  printf '==> Checking that the plan still fits\n'
  need_tool awk
  check
  if [[ $* == --check ]]; then
    printf 'The checks pass. Nothing was changed.\n'
    return
  fi
  touch "$JOURNAL" || fail "$JOURNAL can't be written"
  apply
  close_journal
}
