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

# Adds to $facts what a topic gets once its own retention or policy is removed. Not every service shows that.
add_default_facts() {
  try kafka configs --describe --entity-type=brokers --all || note "The brokers' defaults can't be read, so they are not checked."
  facts+=$'\n'$(awk -F '[= ]' '
    $3 ~ /^log\./ && $4 != "null" { value[substr($3, 5)] = $4 }
    END {
      if ("retention.hours" in value) millis = sprintf("%.0f", value["retention.hours"] * 3600000)
      if ("retention.minutes" in value) millis = sprintf("%.0f", value["retention.minutes"] * 60000)
      if (!("retention.ms" in value)) value["retention.ms"] = millis
      for (key in value) print "the brokers\t" key "\t" value[key]
    }' <<<"$answer")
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

# check_broker_count COUNT, for a topic with as many replicas
check_broker_count() {
  (($(grep -c . <<<"$live") >= $1)) || fail "a new topic needs $1 brokers for its replicas, and fewer are up"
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

# check_in_sync TOPIC COUNT, by $described, before min.insync.replicas rises to COUNT.
# A partition that has yet to move gets other replicas first.
check_in_sync() {
  refuse_if_any "min.insync.replicas = $2 would stop writes to partitions that have too few replicas in sync" \
    'Bring their brokers back, or wait until they have caught up.' \
    "$(each_partition 'topic "" == wanted && size(in_sync) < least && size(in_sync) < size(replicas) &&
      (!(name in to) || has_arrived) { print name " has " size(in_sync) " in sync" }' -v "wanted=$1" -v "least=$2")"
}

# create_topic NAME FLAG..., unless $facts have it
create_topic() {
  if [[ -n $(topic_fact "$1" partitions) ]]; then
    note 'It exists already, as planned.'
  else
    run kafka topics --create "--topic=$1" "${@:2}"
  fi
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
