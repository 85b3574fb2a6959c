# shellcheck shell=bash

fail() {
  printf 'apply.sh: %s\n' "$1" >&2
  exit 1
}

say() {
  printf '\n==> %s\n' "$1"
}

need() {
  [[ -n ${!1:-} ]] || fail "set $1 to $2, and run this again; nothing was changed"
}

confirm() {
  local answer=
  printf 'This cannot be undone:\n'
  printf '  %s\n' "$@"
  [[ ${CONFIRM:-} == yes ]] && return
  printf 'Only yes goes on: '
  read -r answer || true
  [[ $answer == yes ]] || fail 'the answer was not yes; nothing was changed'
}

# Runs a command until it prints a state that isn't one of the pending ones.
wait_while() {
  local pending=$1 state
  shift
  while true; do
    state=$("$@")
    [[ $state != FAILED ]] || fail 'the service reports FAILED'
    [[ " $pending " == *" $state "* ]] || return 0
    sleep "${POLL_SECONDS:-15}"
  done
}

# Runs a command until it says that what it looks for is gone.
wait_until_gone() {
  local output
  while output=$("$@" 2>&1); do
    [[ $output != FAILED ]] || fail 'the service reports FAILED'
    [[ $output == [Dd][Ee][Ll][Ee][Tt]* ]] || return 0
    sleep "${POLL_SECONDS:-15}"
  done
  [[ $output == *NotFound* ]] || fail "$output"
}

# Prints what a lookup prints, if that is exactly one word.
only() {
  local what=$1 found
  shift
  found=$("$@") || exit
  [[ -n $found && $found != None && $found != *[[:space:]]* ]] || fail "expected one $what, and found: ${found:-none}"
  printf '%s\n' "$found"
}

kafka() {
  local tool=$1 properties=--command-config
  shift
  [[ $tool != leader-election ]] || properties=--admin.config
  "${KAFKA_BIN:+$KAFKA_BIN/}kafka-$tool.sh" "$@" ${KAFKA_PROPERTIES:+"$properties" "$KAFKA_PROPERTIES"}
}

# Runs one batch to its end. The last --verify also lifts the throttle.
reassign() {
  local status batch=("--bootstrap-server=$1" "--reassignment-json-file=$(dirname "${BASH_SOURCE[0]}")/$2")
  kafka reassign-partitions "${batch[@]}" --execute "--throttle=$3"
  while true; do
    status=$(kafka reassign-partitions "${batch[@]}" --verify)
    [[ $status == *'in progress'* ]] || break
    sleep "${POLL_SECONDS:-15}"
  done
  [[ $status != *'rather than'* && $status != *' failed'* ]] || fail "$status"
}
