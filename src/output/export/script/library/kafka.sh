# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154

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

# Sets $topic_id, $topic_partitions and $topic_factor from $described. They are empty if there is no such topic.
read_topic() {
  read -r topic_id topic_partitions topic_factor \
    <<<"$(awk -v name="$1" '$1 == "topic" && $2 "" == name { print $3, $4, $5 }' <<<"$described")"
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
  find_live_brokers
  refuse_if_any 'the plan puts replicas on brokers that are not up' \
    'Start them. If the cluster has other brokers than the plan thinks, import it and plan again.' \
    "$(brokers_not_live "$@")"
}

# A service may report new brokers a little before Kafka has them.
wait_for_brokers() {
  local tries
  for ((tries = 0; tries < 20; tries++)); do
    find_live_brokers
    [[ -n $(brokers_not_live "$@") ]] || return 0
    pause
  done
  check_brokers_are_up "$@"
}

# check_guessed_zones ID=ZONE... The zones' names are made up, so only which brokers share one is compared.
check_guessed_zones() {
  refuse_if_any 'the plan guessed which brokers share a zone, and guessed wrong' \
    'Import kafka-broker-api-versions.sh, and plan again.' \
    "$(awk -v guesses="$*" '
      BEGIN { count = split(guesses, words, /[ =]/); for (i = 1; i < count; i += 2) zone[words[i]] = words[i + 1] }
      $1 in zone && $2 != "null" {
        if (zone[$1] in rack_of && rack_of[zone[$1]] != $2 || $2 in zone_of && zone_of[$2] != zone[$1]) {
          print "broker " $1 " is in " $2
        }
        rack_of[zone[$1]] = $2; zone_of[$2] = zone[$1]
      }' <<<"$live")"
}

# check_topics, with lines on the standard input: "exists NAME", or "new NAME PARTITIONS FACTOR".
# A new topic may exist already if an earlier run could have made it.
check_topics() {
  refuse_if_any 'topics are not as the plan thinks' 'Import kafka-topics.sh --describe, and plan again.' \
    "$({ printf '%s\n' "$described" && cat; } | awk '
      $1 == "topic" { partitions[$2] = $4; factor[$2] = $5 }
      $1 == "exists" && !($2 in partitions) { print $2 " does not exist" }
      $1 == "new" && $2 in partitions && (partitions[$2] > $3 || $4 != "-" && factor[$2] != $4) {
        print $2 " exists already, with " partitions[$2] " partitions and a replication factor of " factor[$2]
      }')"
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

# check_in_sync TOPIC COUNT, before min.insync.replicas rises to COUNT
check_in_sync() {
  describe_topics "$1"
  refuse_if_any "min.insync.replicas = $2 would stop writes to partitions that have too few replicas in sync" \
    'Bring their brokers back, or wait until they have caught up.' \
    "$(each_partition 'topic == wanted && size(in_sync) < least && size(in_sync) < size(replicas) {
      print name " has " size(in_sync) " in sync"
    }' -v "wanted=$1" -v "least=$2")"
}

# check_placed TOPIC FIRST ASSIGNMENT: the partitions from number FIRST on are where the plan put them.
check_placed() {
  [[ -n $3 ]] || return 0
  refuse_if_any 'partitions exist already, but not where the plan put them' \
    'Import kafka-topics.sh --describe, and plan again.' \
    "$(each_partition 'BEGIN { split(assignment, planned, ",") }
      topic == wanted && number >= first && (number + 1) in planned {
        gsub(/:/, ",", planned[number + 1])
        if (!same(replicas, planned[number + 1])) print name " is on " replicas ", not " planned[number + 1]
      }' -v "wanted=$1" -v "first=$2" -v "assignment=$3")"
}

# create_topic NAME PARTITIONS FACTOR ASSIGNMENT CONFIGS [--config=KEY=VALUE]...
# FACTOR and ASSIGNMENT may be empty. CONFIGS has the same configs as kafka-configs.sh takes them.
create_topic() {
  local name=$1 partitions=$2 factor=$3 assignment=$4 configs=$5
  shift 5
  describe_topics "$name"
  read_topic "$name"
  if [[ -n $topic_partitions ]]; then
    note 'It exists already.'
    [[ ${factor:-$topic_factor} == "$topic_factor" ]] ||
      fail "$name has a replication factor of $topic_factor. Import it, and plan again"
    check_placed "$name" 0 "$assignment"
    [[ -z $configs ]] || set_configs "$name" "$configs"
    add_partitions "$name" 0 "$partitions" "$assignment"
  elif [[ -n $assignment ]]; then
    run kafka topics --create "--topic=$name" "--replica-assignment=$assignment" "$@"
  else
    run kafka topics --create "--topic=$name" "--partitions=$partitions" ${factor:+"--replication-factor=$factor"} "$@"
  fi
}

# add_partitions TOPIC FIRST_NEW COUNT ASSIGNMENT
add_partitions() {
  describe_topics "$1"
  read_topic "$1"
  if ((${topic_partitions:-0} >= $3)); then
    check_placed "$1" "$2" "$4"
    return
  fi
  # A partition that is added during a move gets too many replicas.
  while [[ -n $(each_partition 'topic == wanted && is_moving' -v "wanted=$1") ]]; do
    note 'Waiting for a move of this topic to end.'
    pause
    describe_topics "$1"
  done
  run kafka topics --alter "--topic=$(topic_pattern "$1")" "--partitions=$3" ${4:+"--replica-assignment=$4"}
}

# is_old_topic NAME ID PARTITIONS/FACTOR [THOSE OF ITS SUCCESSOR], by $described. ID is the imported one, or else -.
# It is false if the topic is gone, or another has taken its name.
is_old_topic() {
  local id
  read_topic "$1"
  id=$(recall "deleting $1 at $servers, with the id")
  [[ -n $id ]] || id=$2
  if [[ -z $topic_partitions ]]; then
    return 1
  elif [[ $id != - && $topic_id != - ]]; then
    [[ $topic_id != "$id" ]] || return 0
    note "$1 has been made anew since it was recorded, so it is left alone."
    return 1
  fi
  [[ $topic_partitions/$topic_factor != "${4:-}" ]] || return 1
  # The recorded shape may have a * for what isn't known.
  # shellcheck disable=SC2053
  [[ $topic_partitions/$topic_factor == $3 ]] ||
    fail "$1 has $topic_partitions partitions and a replication factor of $topic_factor, so it may not be the topic that was recorded. Import it, and plan again"
}

# Takes the arguments of is_old_topic.
delete_topic() {
  describe_topics "$1"
  is_old_topic "$@" || return 0
  remember "deleting $1 at $servers, with the id $topic_id"
  run kafka topics --delete "--topic=$(topic_pattern "$1")"
  local tries old=$topic_id
  for ((tries = 0; tries < 20; tries++)); do
    describe_topics "$1"
    read_topic "$1"
    [[ $topic_id == "$old" ]] || return 0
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
    'Import kafka-topics.sh --describe for all topics, and plan again.' "$(replicas_left_on "$@")"
}

confirm_brokers_are_empty() {
  local moves=
  describe_topics
  refuse_if_any "the brokers that go, $1, still hold replicas" \
    'Import kafka-topics.sh --describe for all topics, and plan again.' "$(replicas_left_on "$1" '')"
}
