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
JOURNAL=${JOURNAL_DIR:-$HERE}/apply-262fd6032db9.journal
STEPS=23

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

# is_doomed STEP is true if the opening checks found what that step deletes.
is_doomed() {
  [[ ${doomed_steps:-} == *" $1 "* ]]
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

# each_partition PROGRAM [-v NAME=VALUE]...
# Runs an awk program on each partition in $described. The arrays from and to hold the moves in $moves.
each_partition() {
  printf '%s\n' "${moves:-}" "$described" | awk "${@:2}" '
    function listed(text) { return text == "-" ? "" : text }
    function has(list, item) { return index("," list ",", "," item ",") > 0 }
    function size(list,    items) { return split(list, items, ",") }
    function without(list, unwanted,    items, count, i, kept) {
      count = split(list, items, ",")
      for (i = 1; i <= count; i++) if (!has(unwanted, items[i])) kept = kept "," items[i]
      return substr(kept, 2)
    }
    function same(one, other) { return without(one, other) == "" && without(other, one) == "" }
    $1 == "from" { from[$2 "-" $3] = $4 }
    $1 == "to" { to[$2 "-" $3] = $4 }
    $1 == "topic" { min_isr = listed($6) + 0; throttled_leaders = listed($7); throttled_followers = listed($8) }
    $1 != "partition" { next }
    {
      topic = $2; number = $3; name = topic "-" number
      leader = $4; replicas = $5; in_sync = listed($6); removing = listed($8)
      is_moving = $7 != "-" || $8 != "-"
      has_arrived = name in to && !is_moving && replicas == to[name] ""
    }'"$1"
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

# set_configs TOPIC KEY=VALUE,... [KEY TO REMOVE]...
set_configs() {
  local added=$2 key alter=(kafka configs --alter --entity-type=topics "--entity-name=$1")
  shift 2
  if (($# == 0)); then
    run "${alter[@]}" "--add-config=$added"
    return
  fi
  # At once if it can be, so that the topic never has half of the change.
  try "${alter[@]}" ${added:+"--add-config=$added"} "--delete-config=$(IFS=, && echo "$*")" && return
  # Kafka refuses the whole request if a key is gone already.
  grep -Fq 'Invalid config(s)' "$ERRORS" || fail_with_output "${alter[@]}"
  [[ -z $added ]] || run "${alter[@]}" "--add-config=$added"
  for key in "$@"; do
    try "${alter[@]}" "--delete-config=$key" || grep -Fq 'Invalid config(s)' "$ERRORS" || fail_with_output "${alter[@]}"
  done
}

# add_partitions TOPIC COUNT ASSIGNMENT, unless $facts show that many
add_partitions() {
  (($(topic_fact "$1" partitions) + 0 < $2)) || return 0
  # A partition that is added during a move gets too many replicas.
  while [[ -n $(each_partition 'topic "" == wanted && is_moving' -v "wanted=$1") ]]; do
    progress 'Waiting for a move of this topic to end.'
    pause
    describe_topics "$1"
  done
  run kafka topics --alter "--topic=$(topic_pattern "$1")" "--partitions=$2" ${3:+"--replica-assignment=$3"}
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

# replicas_left_on BROKER,... TOPIC,... leaves out the moves in $moves, these topics, and MSK's own.
replicas_left_on() {
  each_partition '!(name in to) && !has(deleted, topic) && topic !~ /^__amazon_msk_canary(_state)?$/ &&
    !same(without(replicas, departing), replicas) { print name " is on " replicas }' -v "departing=$1" -v "deleted=$2"
}

check_drain_is_complete() {
  refuse_if_any "the plan would leave replicas on the brokers that go, $1" \
    "$PLAN_AGAIN" "$(replicas_left_on "$@")"
}

confirm_brokers_are_empty() {
  local moves=
  describe_topics
  refuse_if_any "the brokers that go, $1, still hold replicas" \
    "$PLAN_AGAIN" "$(replicas_left_on "$1" '')"
}

# use_throttle FOLDER BYTES_PER_SECOND
use_throttle() {
  folder=$1
  rate=$2
  read_rates
}

# Sets $rates to lines "BROKER KEY VALUE", where the broker may be "default", and $guarded to those with a dynamic password.
read_rates() {
  run kafka configs --describe --entity-type=brokers
  rates=$(awk '
    /^[^ ]/ { broker = /configs for broker [0-9]+ / ? $5 : /^Default configs / ? "default" : "" }
    broker != "" && $1 ~ /^((leader|follower)\.replication\.throttled\.rate|replica\.alter\.log\.dirs\.io\.max[a-z.]*)=/ {
      sub(/=/, " ", $1); print broker, $1
    }' <<<"$answer")
  guarded=$(awk '/^[^ ]/ { broker = $5 } / sensitive=true / && broker ~ /^[0-9]+$/ { print broker }' <<<"$answer" | sort -nu)
}

# Prints the lines of $rates that the script did not set. Where the journal was lost, an earlier run shows in the cluster,
# and a rate that equals ours is then taken to be ours.
others_rates() {
  local broker key value has_begun=''
  remembers "$folder: moves began" || has_begun=$(each_partition 'name in to && (is_moving || !same(replicas, from[name]) ||
    index("," throttled_leaders "," throttled_followers, "," number ":"))')
  while read -r broker key value; do
    if [[ $broker == default || $value != "$rate" ]] || { [[ -z $has_begun ]] && ! remembers "$folder: throttled $broker $key"; }; then
      [[ -z $broker ]] || printf '%s\n' "$broker $key $value"
    fi
  done <<<"$rates"
}

# Kafka's own --throttle and --verify take one call each, but they overwrite and lift everybody's throttles.
has_throttles_to_itself() {
  [[ -z $(others_rates) && -z $(throttled_replicas | awk '$4 $5 != "--"') ]]
}

# The brokers that have or get a partition in $moves.
moving_brokers() {
  awk '{ print $4 }' <<<"$moves" | tr , '\n' | sort -nu
}

# Whether Kafka's own --throttle will do. It also fails on a broker that is down.
can_throttle_at_once() {
  # shellcheck disable=SC2046
  has_throttles_to_itself && [[ -z $(brokers_not_live $(moving_brokers)) ]]
}

# Up to Kafka 3.9, kafka-configs.sh can't alter a broker that has a dynamic password.
check_throttles() {
  local blocked
  blocked=$(moving_brokers | grep -Fx -- "${guarded:-none}" | while read -r broker; do
    (($(grep -Ec "^($broker|default) (leader|follower)" <<<"$rates") >= 2)) || printf 'broker %s\n' "$broker"
  done) || true
  [[ -n $blocked ]] && ! can_throttle_at_once || return 0
  run kafka configs --version
  [[ ${answer##*$'\n'} != [0-3].* ]] ||
    refuse_if_any "beside another throttle or a dead broker the script needs kafka-configs.sh, which can't alter a broker with a dynamic password" \
      'Use the tools of Kafka 4, or set both replication.throttled.rate configs for the whole cluster with --entity-default.' "$blocked"
}

begin_moves() {
  local broker key value others
  others=$(others_rates)
  while read -r broker key value; do
    if [[ $broker == default ]]; then
      note "The cluster keeps its own $key of $value, so the script sets none."
    elif grep -Fqx "$broker $key $value" <<<"$others"; then
      note "Broker $broker keeps its own $key of $value."
    elif [[ -n $broker ]]; then
      remember "$folder: throttled $broker $key"
    fi
  done <<<"$rates"
  remember "$folder: moves began"
}

# throttle_batch BATCH sets the throttles one by one, or else sets $throttle for Kafka's own tool to use.
throttle_batch() {
  [[ -n $(each_partition 'name in to && without(to[name], from[name]) != ""') ]] || return 0
  read_rates
  find_live_brokers
  # Once a partition has left, Kafka would list other replicas than the script later looks for.
  if can_throttle_at_once && [[ -z $(each_partition 'name in to && (is_moving || !same(replicas, from[name]))') ]]; then
    throttle=$rate
  fi
  throttle_topics "$1"
  throttle_brokers
}

# Throttles each live broker of the batch. A rate that is set already, on it or on the cluster, stays as it is.
throttle_brokers() {
  local broker key missing
  for broker in $(moving_brokers); do
    [[ -z $(brokers_not_live "$broker") ]] || continue
    missing=
    for key in {leader,follower}.replication.throttled.rate; do
      if ! grep -Eq "^($broker|default) $key " <<<"$rates"; then
        remember "$folder: throttled $broker $key"
        missing+=",$key=$rate"
      fi
    done
    [[ -z $missing || -n $throttle ]] ||
      run kafka configs --alter --entity-type=brokers "--entity-name=$broker" "--add-config=${missing#,}"
  done
}

end_moves() {
  local broker key ours
  read_rates
  while read -r broker; do
    ours=
    for key in {leader,follower}.replication.throttled.rate; do
      if grep -qx "$broker $key $rate" <<<"$rates" && remembers "$folder: throttled $broker $key"; then
        ours+=",$key"
      fi
    done
    [[ -z $ours ]] || run kafka configs --alter --entity-type=brokers "--entity-name=$broker" "--delete-config=${ours#,}"
  done <<<"$(awk '{ print $1 }' <<<"$rates" | sort -nu)"
  name_throttles_out_of_reach
}

# Kafka's tool can't change a broker that went down during the moves, and the broker still has its throttle when it is back.
name_throttles_out_of_reach() {
  local broker key
  find_live_brokers
  while read -r broker key; do
    [[ -n $broker && -n $(brokers_not_live "$broker") ]] || continue
    note "Broker $broker is down, so it keeps the script's throttle. If it comes back, run:"
    note "  kafka-configs.sh --bootstrap-server=$servers --alter --entity-type=brokers --entity-name=$broker --delete-config=$key"
  done <<<"$(awk -v folder="$folder:" '$1 == folder && $2 == "throttled" { print $3, $4 }' "$JOURNAL" | sort -u)"
}

# For each topic of the batch, prints its name and three pairs of lists of throttled leaders and followers:
# those that it has, those that are not the batch's, and those that it needs during the batch.
throttled_replicas() {
  each_partition '
    function entries(brokers) { gsub(/,/, "," number ":", brokers); return "," number ":" brokers }
    function covers(list, wanted) { return list == "*" || without(wanted, list) == "" }
    function merged(list, wanted) { return covers(list, wanted) ? list : (list == "" ? "" : list ",") without(wanted, list) }
    function shown(list) { return list == "" ? "-" : list }
    name in to {
      leaders[topic] = throttled_leaders; followers[topic] = throttled_followers
      sources[topic] = sources[topic] entries(from[name])
      if (without(to[name], from[name]) != "") targets[topic] = targets[topic] entries(without(to[name], from[name]))
    }
    END {
      for (topic in sources) {
        our_leaders = substr(sources[topic], 2); our_followers = substr(targets[topic], 2)
        has_ours = covers(leaders[topic], our_leaders) && covers(followers[topic], our_followers)
        if (our_followers == "") has_ours = same(leaders[topic], our_leaders) && followers[topic] == ""
        print topic, shown(leaders[topic]), shown(followers[topic]),
          shown(without(leaders[topic], has_ours ? our_leaders : "")),
          shown(without(followers[topic], has_ours ? our_followers : "")),
          shown(merged(leaders[topic], our_followers == "" ? "" : our_leaders)), shown(merged(followers[topic], our_followers))
      }
    }' | sort
}

# set_throttled_replicas TOPIC LEADERS FOLLOWERS
set_throttled_replicas() {
  local topic=$1 key added='' removed=''
  for key in {leader,follower}.replication.throttled.replicas; do
    shift
    if [[ $1 == - ]]; then removed+=" $key"; else added+=",$key=[$1]"; fi
  done
  # shellcheck disable=SC2086
  set_configs "$topic" "${added#,}" $removed
}

# throttle_topics BATCH
throttle_topics() {
  local topic leaders followers other_leaders other_followers needed_leaders needed_followers
  while read -r topic leaders followers other_leaders other_followers needed_leaders needed_followers; do
    [[ -n $topic && "$leaders $followers" != "$needed_leaders $needed_followers" ]] || continue
    remember "$1: $topic had the throttled replicas $other_leaders $other_followers"
    [[ -n $throttle ]] || set_throttled_replicas "$topic" "$needed_leaders" "$needed_followers"
  done <<<"$(throttled_replicas)"
}

# unthrottle_batch BATCH. Whatever Kafka's own tool may not lift, or fails to, is put back one topic at a time.
unthrottle_batch() {
  local topic leaders followers other_leaders other_followers earlier
  [[ -n $(throttled_replicas | awk '$2 $3 != "--"') ]] || return 0
  read_rates
  if has_throttles_to_itself; then
    try kafka reassign-partitions "--reassignment-json-file=$HERE/$1.json" --verify || true
    describe_batch
  fi
  while read -r topic leaders followers other_leaders other_followers _; do
    earlier=$(recall "$1: $topic had the throttled replicas")
    [[ -z $earlier ]] || read -r other_leaders other_followers <<<"$earlier"
    [[ "$leaders $followers" == "$other_leaders $other_followers" ]] ||
      set_throttled_replicas "$topic" "$other_leaders" "$other_followers"
  done <<<"$(throttled_replicas)"
}

# Reads reassignment files into $moves, as lines "from TOPIC NUMBER REPLICAS" and "to TOPIC NUMBER REPLICAS".
read_moves() {
  moves=$(awk -F '"' '$2 == "topic" {
    number = $7; replicas = $9
    gsub(/[^0-9]/, "", number); gsub(/[^0-9,]/, "", replicas); sub(/,$/, "", replicas)
    print (FILENAME ~ /rollback\.json$/ ? "from" : "to"), $4, number, replicas
  }' "$@")
}

# load_moves FOLDER COUNT
load_moves() {
  read_moves "$HERE/$1"/[0-9]*.json
  [[ $(grep -c . <<<"$moves") == $((2 * $2)) ]] || fail "the files in $HERE/$1 are not this plan's. Export it again"
}

# Its own moves, from an earlier run, may still be going on.
check_no_other_reassignment() {
  refuse_if_any 'another reassignment is running' "Wait until it ends. $PLAN_AGAIN" \
    "$(each_partition 'is_moving && !(name in to && same(without(replicas, removing), to[name])) { print name }')"
}

# check_moves TOPIC,... These are the topics whose min.insync.replicas the script lowers first.
check_moves() {
  refuse_if_any 'partitions are not where the plan thinks' "$PLAN_AGAIN" \
    "$(each_partition 'name in to {
      exists[name]
      if (!is_moving && replicas != from[name] "" && replicas != to[name] "") {
        print name " is on " replicas ", not " from[name] " or " to[name]
      }
    }
    END { for (name in to) if (!(name in exists)) print name " does not exist" }')"
  refuse_if_any 'partitions to move are offline, so there is no replica to copy from' 'Bring their brokers back first.' \
    "$(each_partition 'name in to && !has_arrived && leader !~ /^[0-9]+$/ { print name " is on " replicas }')"
  refuse_if_any 'a move stops writes to a partition that has fewer replicas than its min.insync.replicas' \
    "$PLAN_AGAIN The script then lowers the minimum for the move." \
    "$(each_partition 'name in to && !is_moving && without(to[name], replicas) != "" && size(replicas) < min_isr &&
      !has(lowered, topic) { print name " has " size(replicas) ", and a minimum of " min_isr }' -v "lowered=$1")"
}

batch_topics() {
  awk '{ print $2 }' <<<"$moves" | sort -u
}

describe_batch() {
  # shellcheck disable=SC2046
  describe_topics $(batch_topics)
}

# Prints how many of the batch's bytes are copied, and of how many, from what kafka-log-dirs.sh left in $answer.
copied_bytes() {
  { printf '%s\n' "$moves" && tr '{' '\n' <<<"$answer"; } | awk -F '[ ":,]+' '
    $1 == "from" { for (i = 4; i <= NF; i++) had[$2 "-" $3, $i] }
    $1 == "to" { for (i = 4; i <= NF; i++) gets[$2 "-" $3, $i] = $2 "-" $3 }
    $2 == "broker" { broker = $3 }
    $2 == "partition" { held[$3, broker] = $5; if ($5 + 0 > size[$3]) size[$3] = $5 + 0 }
    END {
      for (copy in gets) if (!(copy in had)) { copied += held[copy]; total += size[gets[copy]] }
      printf "%.0f %.0f\n", copied, total
    }'
}

# Adds the bytes to $report, and the time left at the pace since $first_look, which has a time and the bytes then.
report_bytes() {
  local copied total
  try kafka log-dirs --describe "--topic-list=$(batch_topics | paste -sd , -)" || return 0
  read -r copied total <<<"$(copied_bytes)"
  first_look=${first_look:-$SECONDS $copied}
  report+=$(awk -v "look=$SECONDS $copied $total $first_look" '
    function shown(bytes) { return bytes < 2 ^ 30 ? sprintf("%.1f MiB", bytes / 2 ^ 20) : sprintf("%.1f GiB", bytes / 2 ^ 30) }
    BEGIN {
      split(look, it); copied = it[2]; total = it[3]; seconds = it[1] - it[4]; gained = copied - it[5]
      if (total > 0) printf " %s of %s are copied.", shown(copied), shown(total)
      if (gained > 0 && copied < total) printf " About %d min are left.", (total - copied) * seconds / gained / 60 + 1
    }')
}

# Adds to $report the brokers that hold a move up. Kafka ends one only when all that stay are in sync, old or new.
report_obstacles() {
  local broker role
  find_live_brokers
  while read -r broker role; do
    if [[ -n $broker && -n $(brokers_not_live "$broker") ]]; then
      report+=" Waiting for broker $broker, which is down."
    elif [[ $role == keeps ]]; then
      report+=" Waiting for broker $broker, whose replicas are out of sync."
    fi
  done <<<"$(each_partition 'name in to && !has_arrived {
    for (i = split(without(to[name], in_sync) (leader ~ /^[0-9]/ ? "" : "," from[name]), awaited, ","); i > 0; i--) {
      if (role[awaited[i]] != "keeps") role[awaited[i]] = has(from[name], awaited[i]) ? "keeps" : "gets"
    }
  }
  END { for (broker in role) if (broker != "") print broker, role[broker] }' | sort -n)"
}

wait_for_batch() {
  local total arrived earlier='' report first_look='' idle=0
  total=$(grep -c '^to ' <<<"$moves")
  while true; do
    describe_batch
    arrived=$(each_partition 'has_arrived { count++ } END { print count + 0 }')
    report="$arrived of $total partitions have arrived."
    ((arrived == total)) || report_bytes
    [[ $arrived != "$earlier" ]] || report_obstacles
    progress "$report"
    ((arrived < total)) || return 0
    earlier=$arrived
    # A broker may take a moment to learn of a move, so one look that shows none proves nothing.
    if [[ -n $(each_partition 'name in to && is_moving') ]]; then idle=0; else idle=$((idle + 1)); fi
    ((idle < 5)) || refuse_if_any 'the batch is no longer running, and has not arrived' 'Someone may have cancelled it.' \
      "$(each_partition 'name in to && !has_arrived { print name " is on " replicas ", not " to[name] }')"
    ((idle < 5)) || fail 'a partition of the batch no longer exists'
    pause
  done
}

# move_batch FOLDER/NUMBER
move_batch() {
  local file=--reassignment-json-file=$HERE/$1.json moves additional='' throttle=''
  progress "Batch $1"
  how_to_roll_back="run this for the batch, and then for each earlier one, last first:
  kafka-reassign-partitions.sh --bootstrap-server=$servers --execute --additional --reassignment-json-file=$HERE/$1.rollback.json
The script's throttles stay meanwhile. Afterwards --verify lifts them, and an operator's too."
  read_moves "$HERE/$1.json" "$HERE/$1.rollback.json"
  describe_batch
  if [[ -n $(each_partition 'name in to && !has_arrived') ]]; then
    throttle_batch "$1"
    [[ -z $(each_partition 'name in to && is_moving') ]] || additional=--additional
    run kafka reassign-partitions "$file" --execute $additional ${throttle:+"--throttle=$throttle"}
    wait_for_batch
  fi
  unthrottle_batch "$1"
  if [[ -n $(each_partition 'name in to && index(replicas ",", leader ",") != 1') ]]; then
    run kafka leader-election --election-type=preferred "--path-to-json-file=$HERE/$1.json"
  fi
}

confirm_moves_have_arrived() {
  describe_topics
  refuse_if_any 'partitions have moved again since the script moved them' \
    "To move them once more, delete $JOURNAL and run this again." \
    "$(each_partition 'name in to && !has_arrived { print name " is on " replicas ", not " to[name] }')"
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

# bequeath STEP FLAG SERVICE COMMAND FLAG... keeps what the command prints, as a flag for the step that makes a successor.
# AWS takes no tag that starts with aws:. With --check, it only asks.
bequeath() {
  local value
  run in_aws "${@:3}" --output=json
  value=$(sed '/^ *"aws:/d; s/^ *//' <<<"$answer" | tr -d '\n' | sed 's/,}$/}/; s/^"\(.*\)"$/\1/')
  [[ -n $held_lock ]] || return 0
  (umask 077 && touch "$JOURNAL.$1")
  [[ $value =~ ^(null|\{\}|)$ ]] || printf -- '--%s=%s\n' "$2" "$value" >>"$JOURNAL.$1"
}

# create_in_aws SERVICE COMMAND FLAG..., with what was bequeathed to this step. Of two flags of one name, the later counts.
create_in_aws() {
  local flag
  if [[ -f $JOURNAL.$step_number ]]; then
    while IFS= read -r flag; do set -- "$@" "$flag"; done <"$JOURNAL.$step_number"
  fi
  run in_aws "$@"
}

note_if_nothing_is_bequeathed() {
  [[ -f $JOURNAL.$step_number || -n $facts ]] || note 'Its predecessor was gone before its tags were read, so it gets none of them.'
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

# A cluster is ACTIVE again after an operation that failed, so only the operation tells.
wait_for_msk_operation() {
  local state reason
  while true; do
    run in_aws kafka describe-cluster-operation-v2 "--cluster-operation-arn=$1" \
      '--query=ClusterOperationInfo.[OperationState, ErrorInfo.ErrorString]'
    read -r state reason <<<"$answer"
    [[ $state != *FAILED* && $state != *ROLLBACK* ]] || fail "MSK's operation ended as $state: $reason"
    [[ $state != *COMPLETE ]] || return 0
    progress "The operation is $state."
    pause
  done
}

# update_msk CONDITION COMMAND FLAG... does nothing if the cluster meets the JMESPath condition already.
update_msk() {
  local condition=$1 version is_met
  shift
  read_msk "[CurrentVersion, $condition]"
  read -r version is_met <<<"$answer"
  [[ -n $version ]] || fail 'the cluster was not found in this account and region'
  if [[ $is_met == True ]]; then
    note 'The cluster has this already.'
    return
  fi
  run in_aws kafka "$@" "--cluster-arn=$arn" "--current-version=$version" --query=ClusterOperationArn
  wait_for_msk_operation "$answer"
  wait_for_msk
  read_msk "$condition"
  [[ $answer == True ]] || fail "MSK's operation is complete, but the cluster doesn't show the change"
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

# create_mapping STATE FLAG..., unless $facts have it
create_mapping() {
  [[ -z $facts ]] || return 0
  create_in_aws lambda create-event-source-mapping "${@:2}" --query=UUID
  uuid=$answer
  wait_for_mapping
  [[ $answer == "$1" ]] || fail "the mapping $uuid is ${answer:-gone}, and should be $1"
}

# update_mapping STATE FLAG... STATE is - where the change leaves it as it is.
update_mapping() {
  local state=$1
  shift
  run in_aws lambda update-event-source-mapping "--uuid=$uuid" "$@"
  wait_for_mapping
  [[ $state == - || $answer == "$state" ]] || fail "the mapping $uuid is ${answer:-gone}, and should be $state"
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

need_google_cluster() {
  read_google_cluster state
  [[ -n $answer ]] || fail "$cluster was not found"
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

update_google_cluster() {
  operate_on_google update "$@"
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
1	cluster.archive	vcpu	6	6
1	cluster.archive	memory in bytes	25769803776	51539607552
1	cluster.archive	rebalance	NO_REBALANCE	NO_REBALANCE	(unset)	MODE_UNSPECIFIED
2	cluster.events	vcpu	45	90
2	cluster.events	memory in bytes	193273528320	386547056640
2	cluster.events	disk_per_broker in GiB	1500	2000
2	cluster.events	labels	team=data	team=platform
2	cluster.events	rebalance	AUTO_REBALANCE_ON_SCALE_UP	AUTO_REBALANCE_ON_SCALE_UP
3	cluster.firehose	instance_type	(absent)	kafka.m7g.4xlarge
3	cluster.firehose	brokers	(absent)	3
3	cluster.firehose	disk_per_broker in GiB	(absent)	1000
3	cluster.firehose	provisioned_throughput	(absent)	500
3	cluster.firehose	kafka_version	(absent)	3.8.x
3	cluster.firehose	subnets	(absent)	subnet-a,subnet-b,subnet-c
4	cluster.ledger	kafka_version	3.6.0	3.8.x
5	cluster.ledger	instance_type	kafka.m5.large	kafka.m7g.xlarge
6	cluster.ledger	disk_per_broker in GiB	100	200
7	cluster.ledger	tiered_storage	(unknown)	true	(any)
8	entries	cleanup.policy	compact,delete	compact
9	entries	partitions	4	6
9	entries	partition 4	(unset)	3,1,2
9	entries	partition 5	(unset)	1,2,3
10	orders	retention.ms	86400000	172800000
10	orders	its own compression.type	lz4	(unset)
11	orders	partitions	6	9
12	esm.mirror	starting_position	LATEST	TRIM_HORIZON	(absent)
12	esm.mirror	starting_timestamp	(unset)	(unset)	(absent)
12	esm.mirror	consumer_group	(any)	(any)	(absent)
12	esm.mirror	consumption_mode = queue	false	false	(absent)
13	esm.audit	function	audit	audit
13	esm.audit	batching_window in seconds	5	10
13	esm.audit	provisioned.min_pollers	1	(unset)	0
13	esm.audit	provisioned.max_pollers	200	(unset)	0
13	esm.audit	provisioned.group	(unset)	(unset)
14	esm.billing	function	billing:live	billing:live
14	esm.billing	provisioned.min_pollers	1	1
14	esm.billing	provisioned.max_pollers	6	6
14	esm.billing	provisioned.group	prod	(unset)
14	esm.billing	schema_registry.uri	https://registry.example.com	https://registry.example.com
14	esm.billing	schema_registry.format	JSON	JSON
14	esm.billing	schema_registry.validate	VALUE	VALUE
14	esm.billing	schema_registry.access	(unset)	BASIC_AUTH,arn:aws:secretsmanager:us-east-1:123456789012:secret:registry
14	esm.billing	filters in number	1	1
14	esm.billing	filters	{"value":{"kind":["sale"]}}	{"value":{"kind":["sale","refund"]}}
15	esm.indexer	function	indexer	indexer
15	esm.indexer	enabled	false	true
15	esm.indexer	batch_size	100	500
15	esm.indexer	report_batch_item_failures	false	true
15	esm.indexer	provisioned.min_pollers	1	2
15	esm.indexer	provisioned.max_pollers	3	3
15	esm.indexer	provisioned.group	(unset)	(unset)
16	esm.mirror	function	(absent)	mirror
16	esm.mirror	enabled	(absent)	true
16	esm.mirror	starting_position	(absent)	TRIM_HORIZON
16	esm.mirror	starting_timestamp	(absent)	(unset)
16	esm.mirror	consumption_mode = queue	(absent)	false
16	esm.mirror	batch_size	(absent)	100
16	esm.mirror	batching_window in seconds	(absent)	(unset)	0
16	esm.mirror	on_failure	(absent)	(unset)
16	esm.mirror	max_retries	(absent)	(unset)	-1
16	esm.mirror	max_record_age in seconds	(absent)	(unset)	-1
16	esm.mirror	bisect_on_error	(absent)	false
16	esm.mirror	report_batch_item_failures	(absent)	false
16	esm.mirror	maximum_concurrency	(absent)	(unset)	0
16	esm.mirror	source_access	(absent)	(unset)
16	esm.mirror	provisioned.min_pollers	(absent)	(unset)	0
16	esm.mirror	provisioned.max_pollers	(absent)	(unset)	0
16	esm.mirror	provisioned.group	(absent)	(unset)
16	esm.mirror	schema_registry.uri	(absent)	(unset)
16	esm.mirror	schema_registry.format	(absent)	(unset)
16	esm.mirror	schema_registry.validate	(absent)	(unset)
16	esm.mirror	schema_registry.access	(absent)	(unset)
16	esm.mirror	filters in number	(absent)	0
16	esm.mirror	filters	(absent)	(unset)
17	esm.work	function	jobs	jobs
17	esm.work	maximum_concurrency	5	(unset)	0
17	esm.work	provisioned.min_pollers	(unset)	2	0
17	esm.work	provisioned.max_pollers	(unset)	200	0
17	esm.work	provisioned.group	(unset)	(unset)
18	scratch	partitions	1	(absent)
18	scratch	replication_factor	3	(absent)
22	cluster.ledger	brokers	6	3
END

connect_to_EVENTS() {
  if [[ -z ${BOOTSTRAP_EVENTS:-} ]]; then
    use_google_cluster example us-central1 events
    need_google_cluster
    look_up_google_host
    BOOTSTRAP_EVENTS=$host:9092
  fi
  servers=$BOOTSTRAP_EVENTS
}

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
  need_kafka_tools broker-api-versions
  need_kafka_tools configs
  need_kafka_tools leader-election
  need_kafka_tools reassign-partitions
  need_kafka_tools topics
  need_tool aws
  need_tool gcloud
  check_aws_knows lambda create-event-source-mapping EventSourceArn FunctionName StartingPosition Topics
  if is_pending 1; then
    use_google_cluster example us-central1 cold-archive
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,rebalanceConfig.mode'
    take_facts cluster.archive state id vcpu 'memory in bytes' rebalance
    compare 1
  fi
  if is_pending 2; then
    use_google_cluster example us-central1 events
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,brokerCapacityConfig.diskSizeGib,labels,rebalanceConfig.mode'
    take_facts cluster.events state id vcpu 'memory in bytes' 'disk_per_broker in GiB' labels rebalance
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
    read_msk '[State, ClusterArn, Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion]'
    take_facts cluster.ledger state id kafka_version
    compare 4
  fi
  if is_pending 5; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    read_msk '[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.InstanceType]'
    take_facts cluster.ledger state id instance_type
    compare 5
  fi
  if is_pending 6; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    read_msk '[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize]'
    take_facts cluster.ledger state id 'disk_per_broker in GiB'
    compare 6
  fi
  if is_pending 7; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    read_msk "[State, ClusterArn, Provisioned.StorageMode=='TIERED']"
    take_facts cluster.ledger state id tiered_storage
    compare 7
  fi
  use_google_cluster example us-central1 events
  need_google_cluster
  if is_pending 10; then
    use_google_cluster example us-central1 events
    read_google_topic orders
    compare 10
  fi
  if is_pending 11; then
    use_google_cluster example us-central1 events
    read_google_topic orders
    compare 11
  fi
  region=us-east-1
  check_aws_account 123456789012
  if is_pending 12; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    need_mapping 12 esm.mirror
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.mirror state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    check_deletion 12 esm.mirror
    if is_doomed 12 && is_pending 16; then
      read_mapping EventSourceMappingArn
      bequeath 16 tags lambda list-tags "--resource=$answer" --query=Tags
      bequeath 16 kms-key-arn lambda get-event-source-mapping "--uuid=$uuid" --query=KMSKeyArn
    fi
  fi
  if is_pending 13; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    region=us-east-1
    find_mapping audit "Topics[0]=='entries' && EventSourceArn=='""$arn""'"
    wait_for_mapping 'UUID, FunctionArn, MaximumBatchingWindowInSeconds, ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName'
    take_facts esm.audit state id function 'batching_window in seconds' provisioned.min_pollers provisioned.max_pollers provisioned.group
    compare 13
  fi
  if is_pending 14; then
    use_google_cluster example us-central1 events
    look_up_google_host
    region=us-east-1
    find_mapping arn:aws:lambda:us-east-1:123456789012:function:billing:live "Topics[0]=='orders' && SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS[?starts_with(@, '""$host"":') || starts_with(@, 'bootstrap.events.us-central1.managedkafka.example.cloud.goog:')]"
    wait_for_mapping "UUID, FunctionArn, ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join(',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.billing state id function provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 14
  fi
  if is_pending 15; then
    region=''
    uuid=0a1b2c3d-0000-4000-8000-000000000001
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', BatchSize, FunctionResponseTypes[0]=='ReportBatchItemFailures', ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName"
    take_facts esm.indexer state id function enabled batch_size report_batch_item_failures provisioned.min_pollers provisioned.max_pollers provisioned.group
    compare 15
  fi
  if is_pending 16 && ! is_doomed 12; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.mirror state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 16
  fi
  region=us-east-1
  check_exists 'the function mirror' lambda get-function-configuration --function-name=mirror
  region=us-east-1
  arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
  region=us-east-1
  [[ -n $arn ]] || fail 'the cluster that the mapping is to read was not found'
  if is_pending 17; then
    region=us-east-1
    find_mapping jobs "EventSourceArn=='arn:aws:sqs:us-east-1:123456789012:jobs'"
    wait_for_mapping 'UUID, FunctionArn, ScalingConfig.MaximumConcurrency, ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName'
    take_facts esm.work state id function maximum_concurrency provisioned.min_pollers provisioned.max_pollers provisioned.group
    compare 17
  fi
  if is_pending 22; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    read_msk '[State, ClusterArn, Provisioned.NumberOfBrokerNodes]'
    take_facts cluster.ledger state id brokers
    compare 22
  fi
  connect_to_LEDGER
  read_topic_facts
  add_config_facts
  compare 8 9
  check_deletion 18 scratch
  find_live_brokers
  check_brokers_are_up 1 2 3
  check_guessed_zones '1=0' '2=1' '3=2'
  load_moves ledger 2
  check_no_other_reassignment
  check_moves ''
  use_throttle ledger 80000000
  check_throttles
  check_drain_is_complete '4,5,6' scratch
  connect_to_LEGACY
  describe_topics
  find_live_brokers
  check_brokers_are_up 1 2 3
  load_moves legacy 3
  check_no_other_reassignment
  check_moves ''
  use_throttle legacy 50000000
  check_throttles
  return 0
}

apply() {
  confirm \
    'Delete esm.mirror' \
    'Delete the topic scratch, with all its records'
  if step 1 'Update the memory of cluster.archive'; then
    use_google_cluster example us-central1 cold-archive
    wait_for_google
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,rebalanceConfig.mode'
    take_facts cluster.archive state id vcpu 'memory in bytes' rebalance
    compare 1
    update_google_cluster --cpu=6 --memory=48GiB --allow-broker-downscale-on-cluster-upscale --no-auto-rebalance
    end_step
  fi
  if step 2 'Update the vcpu, memory, disk_per_broker and labels of cluster.events'; then
    use_google_cluster example us-central1 events
    wait_for_google
    read_google_cluster 'state,createTime,capacityConfig.vcpuCount,capacityConfig.memoryBytes,brokerCapacityConfig.diskSizeGib,labels,rebalanceConfig.mode'
    take_facts cluster.events state id vcpu 'memory in bytes' 'disk_per_broker in GiB' labels rebalance
    compare 2
    update_google_cluster --cpu=90 --memory=360GiB --broker-disk=2000GiB --labels='team=platform' --auto-rebalance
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
  if step 4 'Upgrade cluster.ledger to Kafka 3.8.x'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    wait_for_msk
    read_msk '[State, ClusterArn, Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion]'
    take_facts cluster.ledger state id kafka_version
    compare 4
    update_msk "Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion=='3.8.x'" update-cluster-kafka-version \
      --target-kafka-version=3.8.x
    end_step
  fi
  if step 5 'Change the brokers of cluster.ledger to kafka.m7g.xlarge'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    wait_for_msk
    read_msk '[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.InstanceType]'
    take_facts cluster.ledger state id instance_type
    compare 5
    update_msk "Provisioned.BrokerNodeGroupInfo.InstanceType=='kafka.m7g.xlarge'" update-broker-type \
      --target-instance-type=kafka.m7g.xlarge
    end_step
  fi
  if step 6 'Grow the disks of cluster.ledger to 200 GiB'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    wait_for_msk
    read_msk '[State, ClusterArn, Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize]'
    take_facts cluster.ledger state id 'disk_per_broker in GiB'
    compare 6
    update_msk 'Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize==`200`' update-broker-storage \
      --target-broker-ebs-volume-info='[{"KafkaBrokerNodeId":"All","VolumeSizeGB":200}]'
    end_step
  fi
  if step 7 'Turn on tiered storage for cluster.ledger'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    wait_for_msk
    read_msk "[State, ClusterArn, Provisioned.StorageMode=='TIERED']"
    take_facts cluster.ledger state id tiered_storage
    compare 7
    update_msk "Provisioned.StorageMode=='TIERED'" update-storage --storage-mode=TIERED
    end_step
  fi
  if step 8 'Change cleanup.policy of entries'; then
    connect_to_LEDGER
    facts=
    add_config_facts entries
    compare 8
    set_configs entries 'cleanup.policy=compact'
    end_step
  fi
  if step 9 'Grow entries to 6 partitions'; then
    connect_to_LEDGER
    read_topic_facts entries
    compare 9
    add_partitions entries 6 '1:2:3,2:3:1,2:3:1,3:1:2,3:1:2,1:2:3'
    end_step
  fi
  if step 10 'Change retention.ms, compression.type of orders'; then
    use_google_cluster example us-central1 events
    read_google_topic orders
    compare 10
    run in_google topics update "$cluster"/topics/orders --configs='retention.ms=172800000'
    connect_to_EVENTS
    set_configs orders '' compression.type
    end_step
  fi
  if step 11 'Grow orders to 9 partitions'; then
    use_google_cluster example us-central1 events
    read_google_topic orders
    compare 11
    [[ $standing == after ]] || run in_google topics update "$cluster"/topics/orders --partitions=9
    end_step
  fi
  if step 12 'Delete esm.mirror'; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    need_mapping 12 esm.mirror
    wait_for_mapping "UUID, StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumerGroupId, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue'"
    take_facts esm.mirror state id starting_position starting_timestamp consumer_group 'consumption_mode = queue'
    if may_delete 12 esm.mirror; then
      delete_mapping
    fi
    end_step
  fi
  if step 13 'Update the batching_window, provisioned of esm.audit'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    region=us-east-1
    find_mapping audit "Topics[0]=='entries' && EventSourceArn=='""$arn""'"
    wait_for_mapping 'UUID, FunctionArn, MaximumBatchingWindowInSeconds, ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName'
    take_facts esm.audit state id function 'batching_window in seconds' provisioned.min_pollers provisioned.max_pollers provisioned.group
    compare 13
    update_mapping - --maximum-batching-window-in-seconds=10 --provisioned-poller-config='{}'
    end_step
  fi
  if step 14 'Update the filters, provisioned, schema_registry of esm.billing'; then
    use_google_cluster example us-central1 events
    look_up_google_host
    region=us-east-1
    find_mapping arn:aws:lambda:us-east-1:123456789012:function:billing:live "Topics[0]=='orders' && SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS[?starts_with(@, '""$host"":') || starts_with(@, 'bootstrap.events.us-central1.managedkafka.example.cloud.goog:')]"
    wait_for_mapping "UUID, FunctionArn, ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join(',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.billing state id function provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 14
    update_mapping - \
      --filter-criteria='{"Filters":[{"Pattern":"{\"value\":{\"kind\":[\"sale\",\"refund\"]}}"}]}' \
      --provisioned-poller-config='{"MaximumPollers":6,"MinimumPollers":1,"PollerGroupName":""}' \
      --self-managed-kafka-event-source-config='{"SchemaRegistryConfig":{"AccessConfigs":[{"Type":"BASIC_AUTH","URI":"arn:aws:secretsmanager:us-east-1:123456789012:secret:registry"}],"EventRecordFormat":"JSON","SchemaRegistryURI":"https://registry.example.com","SchemaValidationConfigs":[{"Attribute":"VALUE"}]}}'
    end_step
  fi
  if step 15 'Update the batch_size, enabled, provisioned, report_batch_item_failures of esm.indexer'; then
    region=''
    uuid=0a1b2c3d-0000-4000-8000-000000000001
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', BatchSize, FunctionResponseTypes[0]=='ReportBatchItemFailures', ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName"
    take_facts esm.indexer state id function enabled batch_size report_batch_item_failures provisioned.min_pollers provisioned.max_pollers provisioned.group
    compare 15
    update_mapping Enabled \
      --enabled \
      --batch-size=500 \
      --function-response-types='["ReportBatchItemFailures"]' \
      --provisioned-poller-config='{"MaximumPollers":3,"MinimumPollers":2}'
    end_step
  fi
  if step 16 'Create esm.mirror'; then
    region=us-east-1
    arn=arn:aws:kafka:us-east-1:123456789012:cluster/shared/abcd
    region=us-east-1
    find_mapping mirror "Topics[0]=='feed' && EventSourceArn=='""$arn""'"
    wait_for_mapping "UUID, FunctionArn, State=='Enabled', StartingPosition, StartingPositionTimestamp, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).ConsumptionMode=='Queue', BatchSize, MaximumBatchingWindowInSeconds, DestinationConfig.OnFailure.Destination, MaximumRetryAttempts, MaximumRecordAgeInSeconds, BisectBatchOnFunctionError=="'`true`, FunctionResponseTypes[0]=='"'ReportBatchItemFailures', ScalingConfig.MaximumConcurrency, join(',', SourceAccessConfigurations[].*[] || "'`[]`), ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaRegistryURI, (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.EventRecordFormat, join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.SchemaValidationConfigs[].Attribute || "'`[]`), join('"',', (AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig).SchemaRegistryConfig.AccessConfigs[].*[] || "'`[]`), length(FilterCriteria.Filters || `[]`), join('"',', FilterCriteria.Filters[].Pattern || "'`[]`)'
    take_facts esm.mirror state id function enabled starting_position starting_timestamp 'consumption_mode = queue' batch_size 'batching_window in seconds' on_failure max_retries 'max_record_age in seconds' bisect_on_error report_batch_item_failures maximum_concurrency source_access provisioned.min_pollers provisioned.max_pollers provisioned.group schema_registry.uri schema_registry.format schema_registry.validate schema_registry.access 'filters in number' filters
    compare 16
    note_if_nothing_is_bequeathed
    [[ -n $arn ]] || fail 'the cluster that the mapping is to read was not found'
    create_mapping Enabled \
      --function-name=mirror \
      --event-source-arn="$arn" \
      --topics='["feed"]' \
      --starting-position=TRIM_HORIZON
    end_step
  fi
  if step 17 'Update the maximum_concurrency, provisioned of esm.work'; then
    region=us-east-1
    find_mapping jobs "EventSourceArn=='arn:aws:sqs:us-east-1:123456789012:jobs'"
    wait_for_mapping 'UUID, FunctionArn, ScalingConfig.MaximumConcurrency, ProvisionedPollerConfig.MinimumPollers, ProvisionedPollerConfig.MaximumPollers, ProvisionedPollerConfig.PollerGroupName'
    take_facts esm.work state id function maximum_concurrency provisioned.min_pollers provisioned.max_pollers provisioned.group
    compare 17
    update_mapping - --scaling-config='{}' --provisioned-poller-config='{"MaximumPollers":200,"MinimumPollers":2}'
    end_step
  fi
  if step 18 'Delete the topic scratch, with all its records'; then
    connect_to_LEDGER
    read_topic_facts scratch
    if may_delete 18 scratch; then
      delete_topic scratch
    fi
    end_step
  fi
  if step 19 'Move 2 partitions on cluster.ledger'; then
    connect_to_LEDGER
    describe_topics
    load_moves ledger 2
    check_no_other_reassignment
    check_moves ''
    use_throttle ledger 80000000
    begin_moves
    move_batch ledger/001
    end_moves
    end_step
  fi
  if step 20 'Move 3 partitions on cluster.legacy'; then
    connect_to_LEGACY
    describe_topics
    load_moves legacy 3
    check_no_other_reassignment
    check_moves ''
    use_throttle legacy 50000000
    begin_moves
    move_batch legacy/001
    end_moves
    end_step
  fi
  if step 21 'Confirm that nothing is left on brokers 4, 5, 6 of cluster.ledger'; then
    connect_to_LEDGER
    confirm_brokers_are_empty '4,5,6'
  fi
  if step 22 'Shrink cluster.ledger to 3 brokers'; then
    region=us-east-1
    find_msk_cluster ledger "ClusterName=='ledger'"
    wait_for_msk
    read_msk '[State, ClusterArn, Provisioned.NumberOfBrokerNodes]'
    take_facts cluster.ledger state id brokers
    compare 22
    update_msk 'Provisioned.NumberOfBrokerNodes<=`3`' update-broker-count --target-number-of-broker-nodes=3
    end_step
  fi
  if step 23 'Check that cluster.shared really has this `serverless`: it is only recorded, since no command sets it'; then
    note 'This step is yours.'
  fi
  connect_to_LEDGER
  load_moves ledger 2
  confirm_moves_have_arrived
  connect_to_LEGACY
  load_moves legacy 3
  confirm_moves_have_arrived
  printf '\n==> The script has made its changes, and these are left to you:\n'
  note 'Check that cluster.shared really has this `serverless`: it is only recorded, since no command sets it'
}

main "$@"
