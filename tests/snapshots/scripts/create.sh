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
JOURNAL=${JOURNAL_DIR:-$HERE}/apply-3b780c830d9b.journal
STEPS=13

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

# Adds the configs of this topic to $facts, or else those of all topics that have a condition.
add_config_facts() {
  run kafka configs --describe --entity-type=topics --all ${1:+"--entity-name=$1"}
  facts+=$'\n'$(printf '%s\n' "$CONDITIONS" "$answer" | awk -v 'OFS=\t' '
    /^[0-9]+\t/ { wanted[$2]; next }
    /^All configs for topic / { topic = $5 }
    topic in wanted && match($0, / sensitive=[a-z]+ synonyms=/) {
      key = substr($1, 1, index($1, "=") - 1); value = substr($0, length(key) + 4, RSTART - length(key) - 4)
      print topic, key, value
      if (index($0, "DYNAMIC_TOPIC_CONFIG:" key "=")) { print topic, "its own " key, value; print topic, "configs", key }
    }')
}

# topic_fact TOPIC SETTING prints it from $facts.
topic_fact() {
  awk -F '\t' -v "topic=$1" -v "setting=$2" '$1 "" == topic && $2 == setting { print $3 }' <<<"$facts"
}

# Sets $live to one line for each broker that is up: its id and its rack.
find_live_brokers() {
  run kafka broker-api-versions
  live=$(sed -n 's/.* (id: \([0-9]*\) rack: \([^ )]*\).*/\1 \2/p' <<<"$answer")
}

brokers_not_live() {
  local broker
  for broker in "$@"; do
    grep -q "^$broker " <<<"$live" || printf 'broker %s\n' "$broker"
  done
}

check_brokers_are_up() {
  refuse_if_any 'the plan puts replicas on brokers that are not up' \
    'Start them. If the cluster has other brokers than the plan thinks, refresh and plan again.' \
    "$(brokers_not_live "$@")"
}

# A service may report new brokers a little before Kafka has them.
wait_for_brokers() {
  local tries
  for ((tries = 0; tries < 20; tries++)); do
    find_live_brokers
    [[ -n $(brokers_not_live "$@") ]] || return 0
    progress "Waiting for Kafka to have $(brokers_not_live "$@" | paste -sd , -)."
    pause
  done
  check_brokers_are_up "$@"
}

# check_guessed_zones ID=ZONE... The zones' names are made up, so only which brokers share one is compared.
check_guessed_zones() {
  refuse_if_any 'the plan guessed which brokers share a zone, and guessed wrong' \
    "$PLAN_AGAIN" \
    "$(awk -v guesses="$*" '
      BEGIN { count = split(guesses, words, /[ =]/); for (i = 1; i < count; i += 2) zone[words[i]] = words[i + 1] }
      $1 in zone && $2 != "null" {
        if (zone[$1] in rack_of && rack_of[zone[$1]] != $2 || $2 in zone_of && zone_of[$2] != zone[$1]) {
          print "broker " $1 " is in " $2
        }
        rack_of[zone[$1]] = $2; zone_of[$2] = zone[$1]
      }' <<<"$live")"
}

# create_topic NAME FLAG..., unless $facts have it
create_topic() {
  if [[ -n $(topic_fact "$1" partitions) ]]; then
    note 'It exists already, as planned.'
  else
    run kafka topics --create "--topic=$1" "${@:2}"
  fi
}

# in_aws SERVICE COMMAND FLAG..., in $region if that is set
in_aws() {
  TZ=UTC aws "$1" "$2" --output=text "${@:3}" ${region:+"--region=$region"}
}

# check_aws_knows SERVICE COMMAND FIELD... It asks only the installed tool, not AWS.
check_aws_knows() {
  local command="$1 $2" field
  # As two words, or aws asks for the required arguments.
  run aws "$1" "$2" --generate-cli-skeleton input
  shift 2
  for field in "$@"; do
    [[ $answer == *"\"$field\""* ]] || fail "the installed aws can't give $field to '$command'. Upgrade it"
  done
}

# check_exists WHAT SERVICE COMMAND FLAG...
# Only a clear answer counts, so that this needs no permission that the change itself doesn't.
check_exists() {
  try in_aws "${@:2}" || ! grep -Eq '\([A-Za-z.]*(NotFound(Exception)?|NonExistentQueue|QueueDoesNotExist)\)' "$ERRORS" ||
    fail "$1 does not exist"
}

# create_in_aws SERVICE COMMAND FLAG..., with what was bequeathed to this step. Of two flags of one name, the later counts.
create_in_aws() {
  local flag
  if [[ -f $JOURNAL.$step_number ]]; then
    while IFS= read -r flag; do set -- "$@" "$flag"; done <"$JOURNAL.$step_number"
  fi
  run in_aws "$@"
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

need_msk_cluster() {
  read_msk State
  [[ -n $answer ]] || fail "$1 was not found in this account and region"
}

# Sets $answer to the first private listener.
look_up_msk_servers() {
  run in_aws kafka get-bootstrap-brokers "--cluster-arn=$arn" \
    '--query=BootstrapBrokerStringSaslIam || BootstrapBrokerStringSaslScram || BootstrapBrokerStringTls || BootstrapBrokerString'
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

# create_msk_cluster FLAG..., unless $facts have it
create_msk_cluster() {
  if [[ -z $facts ]]; then
    create_in_aws kafka create-cluster "$@" --query=ClusterArn
    arn=$answer
  fi
  wait_for_msk
  [[ $answer == ACTIVE ]] || fail "the cluster is ${answer:-gone}"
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

# wait_for_mapping [QUERY] waits until Lambda will take a change, and sets $answer to the state and what else is asked for.
wait_for_mapping() {
  while true; do
    read_mapping "[State${1:+, $1}]"
    [[ ${answer%%$'\t'*} == *ing ]] || return 0
    progress "The mapping is ${answer%%$'\t'*}."
    pause
  done
}

# create_mapping STATE FLAG..., unless $facts have it
create_mapping() {
  [[ -z $facts ]] || return 0
  create_in_aws lambda create-event-source-mapping "${@:2}" --query=UUID
  uuid=$answer
  wait_for_mapping
  [[ $answer == "$1" ]] || fail "the mapping $uuid is ${answer:-gone}, and should be $1"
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

# create_google_cluster FLAG..., unless $facts have it
create_google_cluster() {
  if [[ -z $facts ]]; then operate_on_google create "$@"; else wait_for_google; fi
  [[ $answer == ACTIVE ]] || fail "the cluster is ${answer:-gone}"
}

# Sets $facts to the topic's shape and its own configs.
read_google_topic() {
  run_unless_gone in_google topics describe "$cluster/topics/$1" '--format=value(partitionCount,replicationFactor,configs)'
  facts=$(awk -F '\t' -v 'OFS=\t' -v "topic=$1" 'NF {
    print topic, "partitions", $1; print topic, "replication_factor", $2
    for (i = split($3, configs, ";"); i > 0; i--) {
      key = substr(configs[i], 1, index(configs[i], "=") - 1); value = substr(configs[i], length(key) + 2)
      print topic, key, value; print topic, "its own " key, value; print topic, "configs", key
    }
  }' <<<"$answer")
}

# What each step rests on. The columns are the step, the resource, the setting, its value before and after, and any
# others that it may have: those that this script gives it on the way, or that do no more harm than the plan showed.
read -rd '' CONDITIONS <<'END' || true
1	cluster.archive	vcpu	(absent)	6
1	cluster.archive	memory in bytes	(absent)	51539607552
1	cluster.archive	labels	(absent)	(unset)
1	cluster.archive	rebalance	(absent)	NO_REBALANCE	(unset)	MODE_UNSPECIFIED
1	cluster.archive	kms_key	(absent)	projects/example/locations/us-central1/keyRings/kafka/cryptoKeys/archive
2	cluster.events	vcpu	(absent)	90
2	cluster.events	memory in bytes	(absent)	386547056640
2	cluster.events	disk_per_broker in GiB	(absent)	2000
2	cluster.events	subnets	(absent)	projects/example/regions/us-central1/subnetworks/kafka
2	cluster.events	labels	(absent)	team=platform
2	cluster.events	rebalance	(absent)	AUTO_REBALANCE_ON_SCALE_UP
2	cluster.events	kms_key	(absent)	(unset)
3	cluster.firehose	instance_type	(absent)	kafka.m7g.4xlarge
3	cluster.firehose	brokers	(absent)	3
3	cluster.firehose	disk_per_broker in GiB	(absent)	1000
3	cluster.firehose	provisioned_throughput	(absent)	500
3	cluster.firehose	kafka_version	(absent)	3.8.x
3	cluster.firehose	subnets	(absent)	subnet-a,subnet-b,subnet-c
4	cluster.ledger	instance_type	(absent)	kafka.m7g.xlarge
4	cluster.ledger	brokers	(absent)	3
4	cluster.ledger	disk_per_broker in GiB	(absent)	200
4	cluster.ledger	tiered_storage	(absent)	true
4	cluster.ledger	kafka_version	(absent)	3.8.x
4	cluster.ledger	subnets	(absent)	subnet-a,subnet-b,subnet-c
4	cluster.ledger	security_groups	(absent)	sg-1
5	entries	partitions	(absent)	6
5	entries	replication_factor	(absent)	3
5	entries	configs	(absent)	cleanup.policy
5	entries	cleanup.policy	(absent)	compact
5	entries	partition 0	(absent)	1,2,3
5	entries	partition 1	(absent)	2,3,1
5	entries	partition 2	(absent)	3,1,2
5	entries	partition 3	(absent)	1,2,3
5	entries	partition 4	(absent)	2,3,1
5	entries	partition 5	(absent)	3,1,2
6	orders.history	partitions	(absent)	3
6	orders.history	replication_factor	(absent)	3
6	orders.history	configs	(absent)	(unset)
7	logs	partitions	(absent)	3
7	logs	replication_factor	(absent)	2
7	logs	configs	(absent)	(unset)
7	logs	partition 0	(absent)	2,3
7	logs	partition 1	(absent)	1,2
7	logs	partition 2	(absent)	3,1
8	orders	partitions	(absent)	9
8	orders	replication_factor	(absent)	3
8	orders	configs	(absent)	retention.ms
8	orders	retention.ms	(absent)	172800000
9	esm.audit	function	(absent)	audit
9	esm.audit	enabled	(absent)	true
9	esm.audit	starting_position	(absent)	TRIM_HORIZON
9	esm.audit	starting_timestamp	(absent)	(unset)
9	esm.audit	consumption_mode = queue	(absent)	false
9	esm.audit	batch_size	(absent)	100
9	esm.audit	batching_window in seconds	(absent)	10
9	esm.audit	on_failure	(absent)	(unset)
9	esm.audit	max_retries	(absent)	(unset)	-1
9	esm.audit	max_record_age in seconds	(absent)	(unset)	-1
9	esm.audit	bisect_on_error	(absent)	false
9	esm.audit	report_batch_item_failures	(absent)	false
9	esm.audit	maximum_concurrency	(absent)	(unset)	0
9	esm.audit	source_access	(absent)	(unset)
9	esm.audit	provisioned.min_pollers	(absent)	(unset)	0
9	esm.audit	provisioned.max_pollers	(absent)	(unset)	0
9	esm.audit	provisioned.group	(absent)	(unset)
9	esm.audit	schema_registry.uri	(absent)	(unset)
9	esm.audit	schema_registry.format	(absent)	(unset)
9	esm.audit	schema_registry.validate	(absent)	(unset)
9	esm.audit	schema_registry.access	(absent)	(unset)
9	esm.audit	filters in number	(absent)	0
9	esm.audit	filters	(absent)	(unset)
10	esm.billing	function	(absent)	billing:live
10	esm.billing	enabled	(absent)	true
10	esm.billing	starting_position	(absent)	AT_TIMESTAMP
10	esm.billing	starting_timestamp	(absent)	2026-03-01T09:00:00
10	esm.billing	consumer_group	(absent)	billing
10	esm.billing	consumption_mode = queue	(absent)	false
10	esm.billing	batch_size	(absent)	100
10	esm.billing	batching_window in seconds	(absent)	(unset)	0
10	esm.billing	on_failure	(absent)	arn:aws:sqs:us-east-1:123456789012:failed
10	esm.billing	max_retries	(absent)	3
10	esm.billing	max_record_age in seconds	(absent)	3600
10	esm.billing	bisect_on_error	(absent)	true
10	esm.billing	report_batch_item_failures	(absent)	false
10	esm.billing	maximum_concurrency	(absent)	(unset)	0
10	esm.billing	source_access	(absent)	BASIC_AUTH,arn:aws:secretsmanager:us-east-1:123456789012:secret:kafka
10	esm.billing	provisioned.min_pollers	(absent)	1
10	esm.billing	provisioned.max_pollers	(absent)	6
10	esm.billing	provisioned.group	(absent)	(unset)
10	esm.billing	schema_registry.uri	(absent)	https://registry.example.com
10	esm.billing	schema_registry.format	(absent)	JSON
10	esm.billing	schema_registry.validate	(absent)	VALUE
10	esm.billing	schema_registry.access	(absent)	BASIC_AUTH,arn:aws:secretsmanager:us-east-1:123456789012:secret:registry
10	esm.billing	filters in number	(absent)	1
10	esm.billing	filters	(absent)	{"value":{"kind":["sale","refund"]}}
11	esm.indexer	function	(absent)	indexer
11	esm.indexer	enabled	(absent)	true
11	esm.indexer	starting_position	(absent)	(unset)
11	esm.indexer	starting_timestamp	(absent)	(unset)
11	esm.indexer	consumption_mode = queue	(absent)	true
11	esm.indexer	batch_size	(absent)	500
11	esm.indexer	batching_window in seconds	(absent)	(unset)	0
11	esm.indexer	on_failure	(absent)	(unset)
11	esm.indexer	max_retries	(absent)	0
11	esm.indexer	max_record_age in seconds	(absent)	(unset)	-1
11	esm.indexer	bisect_on_error	(absent)	false
11	esm.indexer	report_batch_item_failures	(absent)	true
11	esm.indexer	maximum_concurrency	(absent)	(unset)	0
11	esm.indexer	source_access	(absent)	(unset)
11	esm.indexer	provisioned.min_pollers	(absent)	2
11	esm.indexer	provisioned.max_pollers	(absent)	3
11	esm.indexer	provisioned.group	(absent)	(unset)
11	esm.indexer	schema_registry.uri	(absent)	(unset)
11	esm.indexer	schema_registry.format	(absent)	(unset)
11	esm.indexer	schema_registry.validate	(absent)	(unset)
11	esm.indexer	schema_registry.access	(absent)	(unset)
11	esm.indexer	filters in number	(absent)	0
11	esm.indexer	filters	(absent)	(unset)
12	esm.mirror	function	(absent)	mirror
12	esm.mirror	enabled	(absent)	true
12	esm.mirror	starting_position	(absent)	TRIM_HORIZON
12	esm.mirror	starting_timestamp	(absent)	(unset)
12	esm.mirror	consumption_mode = queue	(absent)	false
12	esm.mirror	batch_size	(absent)	100
12	esm.mirror	batching_window in seconds	(absent)	(unset)	0
12	esm.mirror	on_failure	(absent)	(unset)
12	esm.mirror	max_retries	(absent)	(unset)	-1
12	esm.mirror	max_record_age in seconds	(absent)	(unset)	-1
12	esm.mirror	bisect_on_error	(absent)	false
12	esm.mirror	report_batch_item_failures	(absent)	false
12	esm.mirror	maximum_concurrency	(absent)	(unset)	0
12	esm.mirror	source_access	(absent)	(unset)
12	esm.mirror	provisioned.min_pollers	(absent)	(unset)	0
12	esm.mirror	provisioned.max_pollers	(absent)	(unset)	0
12	esm.mirror	provisioned.group	(absent)	(unset)
12	esm.mirror	schema_registry.uri	(absent)	(unset)
12	esm.mirror	schema_registry.format	(absent)	(unset)
12	esm.mirror	schema_registry.validate	(absent)	(unset)
12	esm.mirror	schema_registry.access	(absent)	(unset)
12	esm.mirror	filters in number	(absent)	0
12	esm.mirror	filters	(absent)	(unset)
13	esm.work	function	(absent)	jobs
13	esm.work	enabled	(absent)	true
13	esm.work	starting_position	(absent)	(unset)
13	esm.work	starting_timestamp	(absent)	(unset)
13	esm.work	consumption_mode = queue	(absent)	false
13	esm.work	batch_size	(absent)	10
13	esm.work	batching_window in seconds	(absent)	(unset)	0
13	esm.work	on_failure	(absent)	(unset)
13	esm.work	max_retries	(absent)	(unset)	-1
13	esm.work	max_record_age in seconds	(absent)	(unset)	-1
13	esm.work	bisect_on_error	(absent)	false
13	esm.work	report_batch_item_failures	(absent)	false
13	esm.work	maximum_concurrency	(absent)	(unset)	0
13	esm.work	source_access	(absent)	(unset)
13	esm.work	provisioned.min_pollers	(absent)	2
13	esm.work	provisioned.max_pollers	(absent)	200
13	esm.work	provisioned.group	(absent)	(unset)
13	esm.work	schema_registry.uri	(absent)	(unset)
13	esm.work	schema_registry.format	(absent)	(unset)
13	esm.work	schema_registry.validate	(absent)	(unset)
13	esm.work	schema_registry.access	(absent)	(unset)
13	esm.work	filters in number	(absent)	0
13	esm.work	filters	(absent)	(unset)
END

connect_to_LEDGER() {
  if [[ -z ${BOOTSTRAP_LEDGER:-} ]]; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    need_msk_cluster cluster.ledger
    look_up_msk_servers
    BOOTSTRAP_LEDGER=$answer
  fi
  servers=$BOOTSTRAP_LEDGER
}

connect_to_LEGACY() {
  if [[ -z ${BOOTSTRAP_LEGACY:-} ]]; then
    BOOTSTRAP_LEGACY=kafka-1.example.com:9092
  fi
  servers=$BOOTSTRAP_LEGACY
}

check() {
  need SUBNETS_ARCHIVE 'the subnets of cluster.archive, with commas between'
  need_kafka_tools broker-api-versions
  need_kafka_tools configs
  need_kafka_tools topics
  need_tool aws
  need_tool gcloud
  check_aws_knows lambda create-event-source-mapping AccessConfigs Attribute BisectBatchOnFunctionError ConsumerGroupId Destination DestinationConfig EventRecordFormat FilterCriteria Filters FunctionName MaximumPollers MaximumRecordAgeInSeconds MaximumRetryAttempts MinimumPollers OnFailure Pattern ProvisionedPollerConfig SchemaRegistryConfig SchemaRegistryURI SchemaValidationConfigs SelfManagedEventSource SelfManagedKafkaEventSourceConfig SourceAccessConfigurations StartingPosition StartingPositionTimestamp Topics Type URI
  check_aws_knows lambda create-event-source-mapping BatchSize ConsumptionMode FunctionName FunctionResponseTypes MaximumPollers MinimumPollers ProvisionedPollerConfig SelfManagedEventSource SelfManagedKafkaEventSourceConfig Topics
  check_aws_knows lambda create-event-source-mapping EventSourceArn FunctionName MaximumBatchingWindowInSeconds StartingPosition Topics
  check_aws_knows lambda create-event-source-mapping EventSourceArn FunctionName MaximumPollers MinimumPollers ProvisionedPollerConfig
  check_aws_knows lambda create-event-source-mapping EventSourceArn FunctionName StartingPosition Topics
  if is_pending 1; then
    use_google_cluster example us-central1 cold-archive
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,labels,rebalanceConfig.mode,gcpConfig.kmsKey'
    take_facts cluster.archive state id vcpu 'memory in bytes' labels rebalance kms_key
    compare 1
  fi
  if is_pending 2; then
    use_google_cluster example us-central1 events
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,brokerCapacityConfig.diskSizeGib,gcpConfig.accessConfig.networkConfigs[].subnet,labels,rebalanceConfig.mode,gcpConfig.kmsKey'
    take_facts cluster.events state id vcpu 'memory in bytes' 'disk_per_broker in GiB' subnets labels rebalance kms_key
    compare 2
  fi
  if is_pending 3; then
    region=us-east-1
    find_msk_cluster firehose "ClusterName=='firehose'"
    read_msk '[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.InstanceType, Provisioned.NumberOfBrokerNodes, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.ProvisionedThroughput | (Enabled && VolumeThroughput || `null`), Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion, join('"',', Provisioned.BrokerNodeGroupInfo.ClientSubnets || "'`[]`)]'
    take_facts cluster.firehose state id instance_type brokers 'disk_per_broker in GiB' provisioned_throughput kafka_version subnets
    compare 3
  fi
  if is_pending 4; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    read_msk "[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.InstanceType, Provisioned.NumberOfBrokerNodes, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize, Provisioned.StorageMode=='TIERED', Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion, join(',', Provisioned.BrokerNodeGroupInfo.ClientSubnets || "'`[]`), join('"',', Provisioned.BrokerNodeGroupInfo.SecurityGroups || "'`[]`)]'
    take_facts cluster.ledger state id instance_type brokers 'disk_per_broker in GiB' tiered_storage kafka_version subnets security_groups
    compare 4
  fi
  region=us-east-1
  check_exists 'the function audit' lambda get-function-configuration --function-name=audit
  region=''
  check_exists 'the function billing:live' lambda get-function-configuration --function-name=billing:live
  region=''
  check_exists arn:aws:secretsmanager:us-east-1:123456789012:secret:kafka secretsmanager describe-secret \
    --secret-id=arn:aws:secretsmanager:us-east-1:123456789012:secret:kafka
  region=''
  check_exists arn:aws:secretsmanager:us-east-1:123456789012:secret:registry secretsmanager describe-secret \
    --secret-id=arn:aws:secretsmanager:us-east-1:123456789012:secret:registry
  region=''
  check_exists arn:aws:sqs:us-east-1:123456789012:failed sqs get-queue-url \
    --queue-name=failed \
    --queue-owner-aws-account-id=123456789012
  region=''
  check_exists 'the function indexer' lambda get-function-configuration --function-name=indexer
  if is_pending 12; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.mirror state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 12
  fi
  region=us-east-1
  check_exists 'the function mirror' lambda get-function-configuration --function-name=mirror
  region=us-east-1
  arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
  region=us-east-1
  [[ -n $arn ]] || fail 'the cluster that the mapping is to read was not found'
  if is_pending 13; then
    region=us-east-1
    find_mapping jobs "EventSourceArn=='arn:aws:sqs:us-east-1:123456789012:jobs'"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.work state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 13
  fi
  region=us-east-1
  check_exists 'the function jobs' lambda get-function-configuration --function-name=jobs
  connect_to_LEGACY
  read_topic_facts
  add_config_facts
  compare 7
  find_live_brokers
  check_brokers_are_up 1 2 3
  return 0
}

apply() {
  if step 1 'Create cluster.archive'; then
    use_google_cluster example us-central1 cold-archive
    wait_for_google
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,labels,rebalanceConfig.mode,gcpConfig.kmsKey'
    take_facts cluster.archive state id vcpu 'memory in bytes' labels rebalance kms_key
    compare 1
    create_google_cluster \
      --cpu=6 \
      --memory=48GiB \
      --subnets="$SUBNETS_ARCHIVE" \
      --encryption-key=projects/example/locations/us-central1/keyRings/kafka/cryptoKeys/archive \
      --no-auto-rebalance
    end_step
  fi
  if step 2 'Create cluster.events'; then
    use_google_cluster example us-central1 events
    wait_for_google
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,brokerCapacityConfig.diskSizeGib,gcpConfig.accessConfig.networkConfigs[].subnet,labels,rebalanceConfig.mode,gcpConfig.kmsKey'
    take_facts cluster.events state id vcpu 'memory in bytes' 'disk_per_broker in GiB' subnets labels rebalance kms_key
    compare 2
    create_google_cluster \
      --cpu=90 \
      --memory=360GiB \
      --broker-disk=2000GiB \
      --subnets=projects/example/regions/us-central1/subnetworks/kafka \
      --labels='team=platform' \
      --auto-rebalance
    end_step
  fi
  if step 3 'Create cluster.firehose'; then
    region=us-east-1
    find_msk_cluster firehose "ClusterName=='firehose'"
    wait_for_msk
    read_msk '[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.InstanceType, Provisioned.NumberOfBrokerNodes, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.ProvisionedThroughput | (Enabled && VolumeThroughput || `null`), Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion, join('"',', Provisioned.BrokerNodeGroupInfo.ClientSubnets || "'`[]`)]'
    take_facts cluster.firehose state id instance_type brokers 'disk_per_broker in GiB' provisioned_throughput kafka_version subnets
    compare 3
    create_msk_cluster \
      --cluster-name=firehose \
      --kafka-version=3.8.x \
      --number-of-broker-nodes=3 \
      --broker-node-group-info='{"ClientSubnets":["subnet-a","subnet-b","subnet-c"],"InstanceType":"kafka.m7g.4xlarge","StorageInfo":{"EbsStorageInfo":{"ProvisionedThroughput":{"Enabled":true,"VolumeThroughput":500},"VolumeSize":1000}}}'
    end_step
  fi
  if step 4 'Create cluster.ledger'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    wait_for_msk
    read_msk "[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.InstanceType, Provisioned.NumberOfBrokerNodes, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize, Provisioned.StorageMode=='TIERED', Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion, join(',', Provisioned.BrokerNodeGroupInfo.ClientSubnets || "'`[]`), join('"',', Provisioned.BrokerNodeGroupInfo.SecurityGroups || "'`[]`)]'
    take_facts cluster.ledger state id instance_type brokers 'disk_per_broker in GiB' tiered_storage kafka_version subnets security_groups
    compare 4
    create_msk_cluster \
      --cluster-name=ledger \
      --kafka-version=3.8.x \
      --number-of-broker-nodes=3 \
      --storage-mode=TIERED \
      --broker-node-group-info='{"ClientSubnets":["subnet-a","subnet-b","subnet-c"],"InstanceType":"kafka.m7g.xlarge","SecurityGroups":["sg-1"],"StorageInfo":{"EbsStorageInfo":{"VolumeSize":200}}}'
    end_step
  fi
  if step 5 'Create the topic entries on cluster.ledger'; then
    connect_to_LEDGER
    read_topic_facts entries
    [[ -z $facts ]] || add_config_facts entries
    compare 5
    wait_for_brokers 1 2 3
    check_guessed_zones '1=0' '2=1' '3=2'
    create_topic entries \
      --replica-assignment='1:2:3,2:3:1,3:1:2,1:2:3,2:3:1,3:1:2' \
      --config='cleanup.policy=compact'
    end_step
  fi
  if step 6 'Create the topic orders.history on cluster.archive'; then
    use_google_cluster example us-central1 cold-archive
    read_google_topic orders.history
    compare 6
    [[ -n $facts ]] || run in_google topics create "$cluster"/topics/orders.history --partitions=3 --replication-factor=3
    end_step
  fi
  if step 7 'Create the topic logs on cluster.legacy'; then
    connect_to_LEGACY
    read_topic_facts logs
    [[ -z $facts ]] || add_config_facts logs
    compare 7
    create_topic logs --replica-assignment='2:3,1:2,3:1'
    end_step
  fi
  if step 8 'Create the topic orders on cluster.events'; then
    use_google_cluster example us-central1 events
    read_google_topic orders
    compare 8
    [[ -n $facts ]] || run in_google topics create "$cluster"/topics/orders \
      --partitions=9 \
      --replication-factor=3 \
      --configs='retention.ms=172800000'
    end_step
  fi
  if step 9 'Create esm.audit'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    region=us-east-1
    find_mapping audit "Topics[0]=='entries' && EventSourceArn=='""$arn""'"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.audit state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 9
    [[ -n $arn ]] || fail 'the cluster that the mapping is to read was not found'
    create_mapping Enabled \
      --function-name=audit \
      --event-source-arn="$arn" \
      --topics='["entries"]' \
      --starting-position=TRIM_HORIZON \
      --maximum-batching-window-in-seconds=10
    end_step
  fi
  if step 10 'Create esm.billing'; then
    use_google_cluster example us-central1 events
    look_up_google_host
    region=''
    find_mapping billing:live "Topics[0]=='orders' && SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS[?starts_with(@, '""$host"":') || starts_with(@, 'bootstrap.events.us-central1.managedkafka.example.cloud.goog:')]"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.billing state id function enabled starting_position starting_timestamp consumer_group 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 10
    [[ -n $host ]] || fail 'the cluster that the mapping is to read was not found'
    create_mapping Enabled \
      --function-name=billing:live \
      --self-managed-event-source='{"Endpoints":{"KAFKA_BOOTSTRAP_SERVERS":["'"$host"':9092"]}}' \
      --topics='["orders"]' \
      --starting-position=AT_TIMESTAMP \
      --starting-position-timestamp=2026-03-01T09:00:00Z \
      --self-managed-kafka-event-source-config='{"ConsumerGroupId":"billing","SchemaRegistryConfig":{"AccessConfigs":[{"Type":"BASIC_AUTH","URI":"arn:aws:secretsmanager:us-east-1:123456789012:secret:registry"}],"EventRecordFormat":"JSON","SchemaRegistryURI":"https://registry.example.com","SchemaValidationConfigs":[{"Attribute":"VALUE"}]}}' \
      --filter-criteria='{"Filters":[{"Pattern":"{\"value\":{\"kind\":[\"sale\",\"refund\"]}}"}]}' \
      --destination-config='{"OnFailure":{"Destination":"arn:aws:sqs:us-east-1:123456789012:failed"}}' \
      --maximum-retry-attempts=3 \
      --maximum-record-age-in-seconds=3600 \
      --bisect-batch-on-function-error \
      --source-access-configurations='[{"Type":"BASIC_AUTH","URI":"arn:aws:secretsmanager:us-east-1:123456789012:secret:kafka"}]' \
      --provisioned-poller-config='{"MaximumPollers":6,"MinimumPollers":1}'
    end_step
  fi
  if step 11 'Create esm.indexer'; then
    use_google_cluster example us-central1 cold-archive
    look_up_google_host
    region=''
    find_mapping indexer "Topics[0]=='orders.history' && SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS[?starts_with(@, '""$host"":') || starts_with(@, 'bootstrap.cold-archive.us-central1.managedkafka.example.cloud.goog:')]"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.indexer state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 11
    [[ -n $host ]] || fail 'the cluster that the mapping is to read was not found'
    create_mapping Enabled \
      --function-name=indexer \
      --self-managed-event-source='{"Endpoints":{"KAFKA_BOOTSTRAP_SERVERS":["'"$host"':9092"]}}' \
      --topics='["orders.history"]' \
      --self-managed-kafka-event-source-config='{"ConsumptionMode":"Queue"}' \
      --batch-size=500 \
      --function-response-types='["ReportBatchItemFailures"]' \
      --provisioned-poller-config='{"MaximumPollers":3,"MinimumPollers":2}'
    end_step
  fi
  if step 12 'Create esm.mirror'; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.mirror state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 12
    [[ -n $arn ]] || fail 'the cluster that the mapping is to read was not found'
    create_mapping Enabled \
      --function-name=mirror \
      --event-source-arn="$arn" \
      --topics='["feed"]' \
      --starting-position=TRIM_HORIZON
    end_step
  fi
  if step 13 'Create esm.work'; then
    region=us-east-1
    find_mapping jobs "EventSourceArn=='arn:aws:sqs:us-east-1:123456789012:jobs'"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.work state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 13
    create_mapping Enabled \
      --function-name=jobs \
      --event-source-arn=arn:aws:sqs:us-east-1:123456789012:jobs \
      --provisioned-poller-config='{"MaximumPollers":200,"MinimumPollers":2}'
    end_step
  fi
  printf '\n==> Done\n'
}

main "$@"
