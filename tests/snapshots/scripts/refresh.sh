#!/usr/bin/env bash
# Saves what the clouds and Kafka say about one brokerplan state. It changes nothing but its folder.
#
#   bash THIS_FILE FOLDER
#   brokerplan import --complete FOLDER
#
# It takes KAFKA_BIN, KAFKA_PROPERTIES and BOOTSTRAP_<NAME> from the environment.
# shellcheck shell=bash
# shellcheck disable=SC2317,SC2329

fail() {
  printf '%s: %s\n' "${0##*/}" "$1" >&2
  exit 1
}

add_to_index() {
  printf '%s\n' "$*" >>"$index" || fail "$index can't be written"
}

# Until the index says "finished" again, brokerplan takes nothing from the folder.
start() {
  folder=$1
  [[ -n $folder ]] || fail 'name the folder to save in, as the only argument'
  [[ $folder == /* ]] || folder=./$folder
  index=$folder/brokerplan-refresh.txt
  mkdir -p "$folder" || fail "$folder can't be made"
  [[ -f $index || -z $(ls -A "$folder") ]] || fail "$folder has other files in it. Name a new folder"
  printf 'brokerplan refresh 1\n' >"$index" || fail "$index can't be written"
  errors=$(mktemp)
  trap 'rm -f "$errors"' EXIT
}

finish() {
  add_to_index finished
  printf 'Saved. Copy the folder to where the state is, and run: brokerplan import --complete %q\n' "$folder" >&2
}

# try FILE COMMAND...
try() {
  printf 'Saving %s\n' "$1" >&2
  "${@:2}" >"$folder/$1" 2>"$errors" </dev/null || return 1
  add_to_index printed "$(($(wc -c <"$folder/$1")))" "$1"
}

fail_with_output() {
  cat "$errors" "$folder/$1" >&2
  fail "this command failed: ${*:2}"
}

# save FILE COMMAND...
save() {
  try "$@" || fail_with_output "$@"
}

# As save, but it is false if the cloud says that there is no such cluster.
save_unless_gone() {
  try "$@" && return 0
  grep -Eq '\(NotFoundException\)|\) NOT_FOUND: ' "$errors" || fail_with_output "$@"
  add_to_index not-found "$1"
  return 1
}

# As save, and keeps the one word that the command prints in $answer.
look_up() {
  save "$@"
  answer=$(tr -d '[:space:]' <"$folder/$1")
}

# As look_up, and sets $servers. Some versions of gcloud leave the port out.
look_up_servers() {
  look_up "$@"
  servers=$answer
  [[ -z $servers || $servers == *:* ]] || servers=$servers:9092
}

# Whether the credentials are for one of these accounts.
in_account() {
  [[ " $* " == *" ${account:-} "* ]]
}

has_kafka() {
  command -v "${KAFKA_BIN:+$KAFKA_BIN/}kafka-topics.sh" >/dev/null
}

# kafka TOOL FLAG..., on the cluster at $servers
kafka() {
  "${KAFKA_BIN:+$KAFKA_BIN/}$1" "--bootstrap-server=$servers" "${@:2}" \
    ${KAFKA_PROPERTIES:+--command-config "$KAFKA_PROPERTIES"}
}

set -euo pipefail
export TZ=UTC AWS_CLI_ERROR_FORMAT=legacy

# Reads cluster.c.
read_1() {
  servers=${BOOTSTRAP_C:-}
  [[ -n $servers ]] || servers=kafka.invalid:9092
  if [[ -n $servers ]]; then
    save cluster.c-c8e1877e.layouts.txt kafka kafka-topics.sh --describe
    save cluster.c-c8e1877e.configs.txt kafka kafka-configs.sh --describe --entity-type topics --all
    save cluster.c-c8e1877e.sizes.txt kafka kafka-log-dirs.sh --describe
    save cluster.c-c8e1877e.brokers.txt kafka kafka-broker-api-versions.sh
  fi
}

default_folder=''
start "${1:-$default_folder}"
read_1
finish
