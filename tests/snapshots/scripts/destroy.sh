#!/usr/bin/env bash
# Written by `brokerplan export script`.
# Read `CONDITIONS`, `check` and `apply` at the end first: they are this plan, and the rest is the functions that they call.
#
#   bash apply.sh --check   makes the opening checks, and changes nothing
#   bash apply.sh           makes them, and carries the plan out; after a failure or a kill, run it again
#
# It takes from the environment:
#   CONFIRM=yes        don't ask before a step that destroys something
#   KAFKA_BIN          the folder of kafka-topics.sh and the like, if it isn't on the PATH
#   KAFKA_PROPERTIES   a file of client properties for those tools
#   BOOTSTRAP_<NAME>   the servers through which those tools reach a cluster; see its connect_to function
#   JOURNAL_DIR        the folder for the journal of what is done, in place of this one
#   POLL_SECONDS       the pause between looks at something that is still changing
#
# Quoted awk programs and queries hold $ and `, and some functions set variables that this plan doesn't read.
# shellcheck disable=SC2016,SC2034
set -euo pipefail
export AWS_PAGER='' AWS_CLI_ERROR_FORMAT=legacy
PLAN_AGAIN='Run `brokerplan refresh`, and plan again.'
HERE=$(dirname "${BASH_SOURCE[0]}")
JOURNAL=${JOURNAL_DIR:-$HERE}/apply-fa4874494629.journal
STEPS=9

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

# compare STEP... stops the script unless $facts fit the $CONDITIONS of those of these steps that are not finished.
# $facts has the lines "SUBJECT SETTING VALUE", with tabs between. A subject that has none is absent.
# It sets $standing to after if each value is the later one, else to before if each is the earlier one, else to between.
# Values are compared as sets of JSON's leaves, so neither spacing nor order counts.
compare() {
  local number report
  report=$({
    for number in "$@"; do ! is_pending "$number" || printf '%s\n' "$number"; done
    printf '%s\n' =facts "$facts" =conditions "$CONDITIONS"
  } | awk -F '\t' '
    function one_spelling(word) {
      gsub(/^"|" *$/, "", word)
      if (word ~ /^[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?$/ && length(word) < 16) return sprintf("%.15g", word)
      gsub(/^arn:.*:function:|:\$LATEST$|:9092$|(\.[0-9]+)?\+00:00$/, "", word)
      return tolower(word) ~ /^(true|false)$/ ? tolower(word) : word
    }
    function count_leaves(text, sign,    word, depth, path, key) {
      while (match(text, /"([^"\\]|\\.)*" *:?|[][{}]|[^][{},;" \t]+/)) {
        word = substr(text, RSTART, RLENGTH); text = substr(text, RSTART + RLENGTH)
        if (word == "[" || word == "{") { path[depth + 1] = path[depth + 0] key[depth + 0]; key[++depth] = "" }
        else if (word == "]" || word == "}") depth--
        else if (word ~ /^".*:$/) { sub(/ *:$/, "", word); key[depth + 0] = word }
        else if (word !~ /^(null|None|\(unset\)|goog-.*)$/) leaves[path[depth + 0] key[depth + 0] one_spelling(word)] += sign
      }
    }
    function fits(wanted,    ends, leaf) {
      if (wanted == "(any)") return 1
      if (wanted ~ /^\([-0-9.]* to [-0-9.]*\)$/) {
        split(wanted, ends, /[() ]/)
        return live ~ /^-?[0-9]/ && (ends[2] == "" || live + 0 >= ends[2] + 0) && (ends[4] == "" || live + 0 <= ends[4] + 0)
      }
      split("", leaves); count_leaves(live, 1); count_leaves(wanted, -1)
      for (leaf in leaves) if (leaves[leaf]) return 0
      return 1
    }
    /^=(facts|conditions)$/ { part = $0; next }
    part == "" { steps[$1] }
    part == "=facts" && NF > 2 {
      value = substr($0, length($1 $2) + 3); exists[$1]
      facts[$1, $2] = (facts[$1, $2] == "" ? "" : facts[$1, $2] ",") value
    }
    part == "=conditions" && $1 in steps {
      live = !($2 in exists) ? "(absent)" : facts[$2, $3] ~ /^(None)?$/ ? "(unset)" : facts[$2, $3]
      if ($3 ~ /uri$/) sub(/:\/\/.*@/, "://", live)
      if (!fits($4) || live == "(absent)") is_past_before = 1
      if (!fits($5) && live != "(absent)") is_short_of_after = 1
      for (column = 4; column <= NF; column++) if (fits($column)) next
      if (live == "(absent)") { if (!told[$2]++) print $2 " was not found" }
      else if ($4 == "(absent)") print $2 " exists already: " $3 " is " live ", but the plan creates it with " $5
      else print $2 ": " $3 " is " live ", but the plan " ($4 "" == $5 ? "rests on " : "goes from " $4 " to ") $5
    }
    END { print !is_short_of_after ? "after" : !is_past_before ? "before" : "between" }') || fail 'awk failed'
  standing=${report##*$'\n'}
  refuse_if_any 'what exists is not what the plan was made from' "$PLAN_AGAIN" "$(sed '$d' <<<"$report")"
}

# take_facts SUBJECT SETTING... sets $facts from $answer, which has those settings' values with tabs between, or is empty.
take_facts() {
  local subject=$1 values=${answer//$'\n'/ }
  facts=
  [[ -n $answer ]] || return 0
  while shift && (($# > 1)); do
    facts+=$subject$'\t'$1$'\t'${values%%$'\t'*}$'\n'
    values=${values#*$'\t'}
  done
  facts+=$subject$'\t'$1$'\t'$values
}

# is_old STEP SUBJECT is true if $facts show the very resource that the step deletes, and not a later one of its name.
is_old() {
  local deleted
  live_id=$(subject=$2 awk -F '\t' '$1 "" == ENVIRON["subject"] && $2 == "id" { print $3 }' <<<"$facts")
  deleted=$(recall "step $1 deletes")
  [[ -z $deleted || $deleted == "${live_id:--}" ]] || return 1
  compare "$1"
  [[ $standing == before ]]
}

# Takes the arguments of is_old, in the opening checks.
check_deletion() {
  ! is_old "$@" || doomed_steps+=" $1 "
}

# Takes the arguments of is_old, just before the deletion.
may_delete() {
  if ! is_old "$@"; then
    note "$2 is gone already. If something else has its name now, that is left alone."
    return 1
  fi
  remember "step $1 deletes ${live_id:--}"
}

# kafka TOOL FLAG..., on the cluster at $servers
kafka() {
  local tool=$1 properties=--command-config
  shift
  [[ $tool != leader-election ]] || properties=--admin.config
  "${KAFKA_BIN:+$KAFKA_BIN/}kafka-$tool.sh" "--bootstrap-server=$servers" "$@" \
    ${KAFKA_PROPERTIES:+"$properties" "$KAFKA_PROPERTIES"}
}

need_kafka_tools() {
  local tool
  for tool in "$@"; do
    command -v "${KAFKA_BIN:+$KAFKA_BIN/}kafka-$tool.sh" >/dev/null ||
      fail "kafka-$tool.sh was not found. Set KAFKA_BIN to the folder of Kafka's tools"
  done
}

# Kafka reads --topic as a regular expression, in which a dot would match other topics too.
topic_pattern() {
  local IFS='|'
  printf '%s\n' "$*" | sed 's/\./\\./g'
}

# Describes these topics, or else all, into $described. Its lines are these, with - for nothing:
#   topic NAME ID PARTITIONS FACTOR MIN_ISR THROTTLED_LEADERS THROTTLED_FOLLOWERS
#   partition TOPIC NUMBER LEADER REPLICAS IN_SYNC ADDING REMOVING
describe_topics() {
  (($# == 0)) || set -- --if-exists "--topic=$(topic_pattern "$@")"
  run kafka topics --describe "$@"
  described=$(awk -F '\t' '
    function field(label,    i, value) {
      for (i = 1; i <= NF; i++) if (index($i, label ":") == 1) value = substr($i, length(label) + 2)
      gsub(/[ \r]/, "", value)
      return value == "" ? "-" : value
    }
    function config(key,    all, value) {
      all = "," field("Configs")
      if (match(all, "," key "=[0-9:,*]+")) value = substr(all, RSTART + length(key) + 2, RLENGTH - length(key) - 2)
      sub(/,$/, "", value)
      return value == "" ? "-" : value
    }
    /^Topic:/ {
      print "topic", field("Topic"), field("TopicId"), field("PartitionCount"), field("ReplicationFactor"),
        config("min.insync.replicas"), config("leader.replication.throttled.replicas"),
        config("follower.replication.throttled.replicas")
    }
    /^\tTopic:/ {
      print "partition", field("Topic"), field("Partition"), field("Leader"), field("Replicas"), field("Isr"),
        field("Adding Replicas"), field("Removing Replicas")
    }' <<<"$answer")
}

# As describe_topics, and sets $facts to the topics' ids, shapes and layouts.
read_topic_facts() {
  describe_topics "$@"
  facts=$(awk -v 'OFS=\t' '
    $1 == "topic" { print $2, "id", $3; print $2, "partitions", $4; print $2, "replication_factor", $5 }
    $1 == "partition" { print $2, "partition " $3, $5 }' <<<"$described")
}

# topic_fact TOPIC SETTING prints it from $facts.
topic_fact() {
  awk -F '\t' -v "topic=$1" -v "setting=$2" '$1 "" == topic && $2 == setting { print $3 }' <<<"$facts"
}

delete_topic() {
  local tries
  run kafka topics --delete "--topic=$(topic_pattern "$1")"
  for ((tries = 0; tries < 20; tries++)); do
    read_topic_facts "$1"
    [[ $(topic_fact "$1" id) == "$live_id" ]] || return 0
    progress 'Waiting for the topic to go.'
    pause
  done
  fail "$1 is still there. Is delete.topic.enable off?"
}

# in_aws SERVICE COMMAND FLAG..., in $region if that is set
in_aws() {
  TZ=UTC aws "$1" "$2" --output=text "${@:3}" ${region:+"--region=$region"}
}

# With the wrong credentials, a resource that is to be deleted would seem to be gone already.
check_aws_account() {
  run in_aws sts get-caller-identity --query=Account
  [[ $answer == "$1" ]] || fail "the plan is for the AWS account $1, and these credentials are for $answer"
}

# at_most_one WHAT, of the words in $answer
at_most_one() {
  answer=$(tr -s '[:space:]' ' ' <<<"$answer" | sed 's/^ //; s/ $//')
  [[ $answer != *' '* ]] || fail "there is more than one $1: $answer. Import the one that is meant, and plan again"
}

# find_msk_cluster NAME CONDITION sets $arn. It is empty if no cluster meets the JMESPath condition.
find_msk_cluster() {
  run in_aws kafka list-clusters-v2 "--cluster-name-filter=$1" "--query=ClusterInfoList[?$2].ClusterArn"
  at_most_one "cluster named $1"
  arn=$answer
}

# read_msk QUERY sets $answer. It is empty if the cluster at $arn is gone.
read_msk() {
  answer=
  [[ -z $arn ]] || run_unless_gone in_aws kafka describe-cluster-v2 "--cluster-arn=$arn" "--query=ClusterInfo | $1"
}

# Waits until MSK will take an operation, and sets $answer to the cluster's state.
wait_for_msk() {
  while true; do
    read_msk State
    [[ $answer != '' && $answer != ACTIVE && $answer != FAILED ]] || return 0
    progress "The cluster is $answer."
    pause
  done
}

delete_msk_cluster() {
  run in_aws kafka delete-cluster "--cluster-arn=$arn"
  wait_for_msk
  [[ -z $answer ]] || fail "the cluster is $answer, and was not deleted"
}

# find_mapping FUNCTION CONDITION sets $uuid. It is empty if no mapping meets the JMESPath condition.
find_mapping() {
  run_unless_gone in_aws lambda list-event-source-mappings "--function-name=$1" "--query=EventSourceMappings[?$2].UUID"
  at_most_one "such mapping of $1"
  uuid=$answer
}

# read_mapping QUERY sets $answer. It is empty if the mapping at $uuid is gone.
read_mapping() {
  answer=
  [[ -z $uuid ]] || run_unless_gone in_aws lambda get-event-source-mapping "--uuid=$uuid" "--query=$1"
}

# need_mapping STEP WHAT, for a deletion. Without a recorded uuid, a mapping that isn't found may be somewhere else.
need_mapping() {
  [[ -n $uuid || -n $(recall "step $1 deletes") ]] ||
    fail "$2 was not found in this account and region, so it can't be deleted. $PLAN_AGAIN"
}

# wait_for_mapping [QUERY] waits until Lambda will take a change, and sets $answer to the state and what else is asked for.
wait_for_mapping() {
  while true; do
    read_mapping "[State${1:+, $1}]"
    [[ ${answer%%$'\t'*} == *ing ]] || return 0
    progress "The mapping is ${answer%%$'\t'*}."
    pause
  done
}

delete_mapping() {
  run in_aws lambda delete-event-source-mapping "--uuid=$uuid"
  wait_for_mapping
  [[ -z $answer ]] || fail "the mapping $uuid is $answer, and was not deleted"
}

# use_google_cluster PROJECT LOCATION NAME sets $cluster to its resource name. With no project, it takes gcloud's own.
use_google_cluster() {
  if [[ -z $1 && -z ${default_project:-} ]]; then
    run gcloud config get-value project
    default_project=$answer
    [[ -n $default_project ]] || fail 'a cluster has no project, and gcloud has no default one'
  fi
  cluster=projects/${1:-$default_project}/locations/$2/clusters/$3
}

# in_google clusters|topics|operations VERB RESOURCE FLAG... The whole resource name keeps a name such as --help from being a flag.
in_google() {
  local project=${cluster#projects/}
  gcloud managed-kafka "$@" "--project=${project%%/*}" --quiet
}

# read_google_cluster FIELD,... sets $answer. It is empty if the cluster is gone.
read_google_cluster() {
  run_unless_gone in_google clusters describe "$cluster" "--format=value($1)"
}

# Sets $host. It is empty if the cluster is gone.
look_up_google_host() {
  read_google_cluster bootstrapAddress
  host=${answer%:*}
}

# Waits until Google will take a change, and sets $answer to the cluster's state.
wait_for_google() {
  while true; do
    read_google_cluster state
    [[ $answer == *ING ]] || return 0
    progress "The cluster is $answer."
    pause
  done
}

# operate_on_google VERB FLAG... sets $answer to the cluster's state afterwards. gcloud itself would wait only 30 minutes.
operate_on_google() {
  local operation
  run in_google clusters "$1" "$cluster" "${@:2}" --async '--format=value(name)'
  operation=$answer
  while true; do
    run in_google operations describe "$operation" '--format=value(done,error.message)'
    [[ $answer != True* ]] || break
    progress "Google is still at work on the $1."
    pause
  done
  [[ ${answer#True} != *[![:space:]]* ]] || fail "Google's operation failed: ${answer#True?}"
  wait_for_google
}

delete_google_cluster() {
  operate_on_google delete
  [[ -z $answer ]] || fail "the cluster is $answer, and was not deleted"
}

# What each step rests on. The columns are the step, the resource, the setting, its value before and after, and any
# others that it may have: those that this script gives it on the way, or that do no more harm than the plan showed.
read -rd '' CONDITIONS <<'END' || true
1	esm.audit	starting_position	TRIM_HORIZON	(absent)
1	esm.audit	starting_timestamp	(unset)	(absent)
1	esm.audit	consumer_group	(any)	(absent)
1	esm.audit	consumption_mode = queue	false	(absent)
2	esm.billing	starting_position	AT_TIMESTAMP	(absent)
2	esm.billing	starting_timestamp	2026-03-01T09:00:00	(absent)
2	esm.billing	consumer_group	billing	(absent)
2	esm.billing	consumption_mode = queue	false	(absent)
3	esm.indexer	uuid	0a1b2c3d-0000-4000-8000-000000000001	(absent)	(any)
4	esm.jobs	starting_position	(unset)	(absent)
4	esm.jobs	starting_timestamp	(unset)	(absent)
4	esm.jobs	consumer_group	(any)	(absent)
4	esm.jobs	consumption_mode = queue	false	(absent)
5	esm.mirror	starting_position	LATEST	(absent)
5	esm.mirror	starting_timestamp	(unset)	(absent)
5	esm.mirror	consumer_group	(any)	(absent)
5	esm.mirror	consumption_mode = queue	false	(absent)
6	logs	partitions	3	(absent)
6	logs	replication_factor	1	(absent)
7	cluster.archive	kms_key	projects/example/locations/us-central1/keyRings/kafka/cryptoKeys/archive	(absent)
8	cluster.events	kms_key	(any)	(absent)
9	cluster.ledger	subnets	subnet-a,subnet-b,subnet-c	(absent)
9	cluster.ledger	security_groups	sg-1	(absent)
9	cluster.ledger	kafka_version	3.6.0	(absent)
END

connect_to_LEGACY() {
  if [[ -z ${BOOTSTRAP_LEGACY:-} ]]; then
    BOOTSTRAP_LEGACY=kafka-1.example.com:9092
  fi
  servers=$BOOTSTRAP_LEGACY
}

check() {
  need_kafka_tools topics
  need_tool aws
  need_tool gcloud
  if is_pending 1; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    region=us-east-1
    find_mapping audit "Topics[0]=='entries' && EventSourceArn=='""$arn""'"
    need_mapping 1 esm.audit
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.audit state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    check_deletion 1 esm.audit
  fi
  region=us-east-1
  check_aws_account 123456789012
  if is_pending 2; then
    use_google_cluster example us-central1 events
    look_up_google_host
    region=us-east-1
    find_mapping arn:aws:lambda:us-east-1:123456789012:function:billing:live "Topics[0]=='orders' && SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS[?starts_with(@, '""$host"":') || starts_with(@, 'bootstrap.events.us-central1.managedkafka.example.cloud.goog:')]"
    need_mapping 2 esm.billing
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.billing state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    check_deletion 2 esm.billing
  fi
  if is_pending 3; then
    region=''
    uuid=0a1b2c3d-0000-4000-8000-000000000001
    wait_for_mapping 'UUID, UUID'
    take_facts esm.indexer state id uuid
    check_deletion 3 esm.indexer
  fi
  if is_pending 4; then
    region=us-east-1
    find_mapping jobs "EventSourceArn=='arn:aws:sqs:us-east-1:123456789012:jobs'"
    need_mapping 4 esm.jobs
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.jobs state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    check_deletion 4 esm.jobs
  fi
  if is_pending 5; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    need_mapping 5 esm.mirror
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.mirror state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    check_deletion 5 esm.mirror
  fi
  if is_pending 7; then
    use_google_cluster example us-central1 cold-archive
    read_google_cluster 'state,createTime,gcpConfig.kmsKey'
    take_facts cluster.archive state id kms_key
    check_deletion 7 cluster.archive
  fi
  if is_pending 8; then
    use_google_cluster example us-central1 events
    read_google_cluster 'state,createTime,gcpConfig.kmsKey'
    take_facts cluster.events state id kms_key
    check_deletion 8 cluster.events
  fi
  if is_pending 9; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    read_msk "[State, ClusterArn, join(',', Provisioned.BrokerNodeGroupInfo.ClientSubnets || "'`[]`), join('"',', Provisioned.BrokerNodeGroupInfo.SecurityGroups || "'`[]`), Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion]'
    take_facts cluster.ledger state id subnets security_groups kafka_version
    check_deletion 9 cluster.ledger
  fi
  connect_to_LEGACY
  read_topic_facts
  check_deletion 6 logs
  return 0
}

apply() {
  confirm \
    'Delete esm.audit' \
    'Delete esm.billing' \
    'Delete esm.indexer' \
    'Delete esm.jobs' \
    'Delete esm.mirror' \
    'Delete the topic logs, with all its records' \
    'Delete cluster.archive, with everything on it' \
    'Delete cluster.events, with everything on it' \
    'Delete cluster.ledger, with everything on it'
  if step 1 'Delete esm.audit'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    region=us-east-1
    find_mapping audit "Topics[0]=='entries' && EventSourceArn=='""$arn""'"
    need_mapping 1 esm.audit
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.audit state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    if may_delete 1 esm.audit; then
      delete_mapping
    fi
    end_step
  fi
  if step 2 'Delete esm.billing'; then
    use_google_cluster example us-central1 events
    look_up_google_host
    region=us-east-1
    find_mapping arn:aws:lambda:us-east-1:123456789012:function:billing:live "Topics[0]=='orders' && SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS[?starts_with(@, '""$host"":') || starts_with(@, 'bootstrap.events.us-central1.managedkafka.example.cloud.goog:')]"
    need_mapping 2 esm.billing
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.billing state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    if may_delete 2 esm.billing; then
      delete_mapping
    fi
    end_step
  fi
  if step 3 'Delete esm.indexer'; then
    region=''
    uuid=0a1b2c3d-0000-4000-8000-000000000001
    wait_for_mapping 'UUID, UUID'
    take_facts esm.indexer state id uuid
    if may_delete 3 esm.indexer; then
      delete_mapping
    fi
    end_step
  fi
  if step 4 'Delete esm.jobs'; then
    region=us-east-1
    find_mapping jobs "EventSourceArn=='arn:aws:sqs:us-east-1:123456789012:jobs'"
    need_mapping 4 esm.jobs
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.jobs state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    if may_delete 4 esm.jobs; then
      delete_mapping
    fi
    end_step
  fi
  if step 5 'Delete esm.mirror'; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    need_mapping 5 esm.mirror
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.mirror state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    if may_delete 5 esm.mirror; then
      delete_mapping
    fi
    end_step
  fi
  if step 6 'Delete the topic logs, with all its records'; then
    connect_to_LEGACY
    read_topic_facts logs
    if may_delete 6 logs; then
      delete_topic logs
    fi
    end_step
  fi
  if step 7 'Delete cluster.archive, with everything on it'; then
    use_google_cluster example us-central1 cold-archive
    wait_for_google
    read_google_cluster 'state,createTime,gcpConfig.kmsKey'
    take_facts cluster.archive state id kms_key
    if may_delete 7 cluster.archive; then
      delete_google_cluster
    fi
    end_step
  fi
  if step 8 'Delete cluster.events, with everything on it'; then
    use_google_cluster example us-central1 events
    wait_for_google
    read_google_cluster 'state,createTime,gcpConfig.kmsKey'
    take_facts cluster.events state id kms_key
    if may_delete 8 cluster.events; then
      delete_google_cluster
    fi
    end_step
  fi
  if step 9 'Delete cluster.ledger, with everything on it'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    wait_for_msk
    read_msk "[State, ClusterArn, join(',', Provisioned.BrokerNodeGroupInfo.ClientSubnets || "'`[]`), join('"',', Provisioned.BrokerNodeGroupInfo.SecurityGroups || "'`[]`), Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion]'
    take_facts cluster.ledger state id subnets security_groups kafka_version
    if may_delete 9 cluster.ledger; then
      delete_msk_cluster
    fi
    end_step
  fi
  printf '\n==> Done\n'
}

main "$@"
