# shellcheck shell=bash
# shellcheck disable=SC2016,SC2034,SC2154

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
  refuse_if_any 'another reassignment is running' 'Wait until it ends. Then import the layout, and plan again.' \
    "$(each_partition 'is_moving && !(name in to && same(without(replicas, removing), to[name])) { print name }')"
}

# check_moves TOPIC,... These are the topics whose min.insync.replicas the script lowers first.
check_moves() {
  refuse_if_any 'partitions are not where the plan thinks' 'Import kafka-topics.sh --describe, and plan again.' \
    "$(each_partition 'name in to {
      exists[name]
      if (!is_moving && !same(replicas, from[name]) && !same(replicas, to[name])) {
        print name " is on " replicas ", not " from[name]
      }
    }
    END { for (name in to) if (!(name in exists)) print name " does not exist" }')"
  refuse_if_any 'partitions to move are offline, so there is no replica to copy from' 'Bring their brokers back first.' \
    "$(each_partition 'name in to && !has_arrived && leader !~ /^[0-9]+$/ { print name " is on " replicas }')"
  refuse_if_any 'a move stops writes to a partition that has fewer replicas than its min.insync.replicas' \
    'Import kafka-topics.sh --describe, and plan again: the script then lowers the minimum for the move.' \
    "$(each_partition 'name in to && !is_moving && without(to[name], replicas) != "" && size(replicas) < min_isr &&
      !has(lowered, topic) { print name " has " size(replicas) ", and a minimum of " min_isr }' -v "lowered=$1")"
}

# lower_min_isr TOPIC COUNT, unless its moves are over
lower_min_isr() {
  describe_topics "$1"
  [[ -z $(each_partition 'name in to && !has_arrived') ]] || set_configs "$1" "min.insync.replicas=$2"
}

# Sets $rates to the brokers' own throttles, as lines "BROKER KEY VALUE".
read_rates() {
  run kafka configs --describe --entity-type=brokers
  rates=$(awk '
    /^[^ ]/ { broker = /configs for broker [0-9]+ / ? $5 : "" }
    broker != "" && $1 ~ /^(leader|follower)\.replication\.throttled\.rate=/ { sub(/=/, " ", $1); print broker, $1 }
  ' <<<"$answer")
}

# begin_moves FOLDER BYTES_PER_SECOND
# The script sets throttles itself. Kafka's --throttle would overwrite an operator's, and fails on a dead broker.
begin_moves() {
  folder=$1
  rate=$2
  read_rates
  remembers "$folder: moves began" && return
  # Where the journal was lost, an earlier run shows in the cluster. A rate that equals ours is then taken to be ours.
  local broker key value
  if [[ -n $(each_partition 'name in to && (is_moving || !same(replicas, from[name]) ||
    index("," throttled_leaders "," throttled_followers, "," number ":"))') ]]; then
    while read -r broker key value; do
      [[ $value != "$rate" ]] || remember "$folder: throttled $broker $key"
    done <<<"$rates"
  fi
  while read -r broker key value; do
    if [[ -n $broker ]] && ! remembers "$folder: throttled $broker $key"; then
      note "Broker $broker keeps its own $key of $value."
    fi
  done <<<"$rates"
  remember "$folder: moves began"
}

# Throttles each live broker of the batch. A rate that is set already stays as it is.
throttle_brokers() {
  local broker key missing
  find_live_brokers
  for broker in $(each_partition 'name in to && without(to[name], from[name]) != "" { print from[name] "," to[name] }' |
    tr , '\n' | sort -nu); do
    [[ -z $(brokers_not_live "$broker") ]] || continue
    missing=
    for key in {leader,follower}.replication.throttled.rate; do
      if ! grep -q "^$broker $key " <<<"$rates"; then
        remember "$folder: throttled $broker $key"
        rates+=$'\n'"$broker $key $rate"
        missing+=",$key=$rate"
      fi
    done
    [[ -z $missing ]] || run kafka configs --alter --entity-type=brokers "--entity-name=$broker" "--add-config=${missing#,}"
  done
}

end_moves() {
  local broker key ours
  read_rates
  while read -r broker; do
    ours=
    for key in {leader,follower}.replication.throttled.rate; do
      if grep -q "^$broker $key " <<<"$rates" && remembers "$folder: throttled $broker $key"; then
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

# For each topic that the batch copies, prints its name and three pairs of lists of throttled leaders and followers:
# those that it has, those that are not the batch's, and those that it needs during the batch.
throttled_replicas() {
  each_partition '
    function entries(brokers) { gsub(/,/, "," number ":", brokers); return "," number ":" brokers }
    function covers(list, wanted) { return list == "*" || without(wanted, list) == "" }
    function merged(list, wanted) { return covers(list, wanted) ? list : (list == "" ? "" : list ",") without(wanted, list) }
    function shown(list) { return list == "" ? "-" : list }
    name in to && without(to[name], from[name]) != "" {
      leaders[topic] = throttled_leaders; followers[topic] = throttled_followers
      sources[topic] = sources[topic] entries(from[name])
      targets[topic] = targets[topic] entries(without(to[name], from[name]))
    }
    END {
      for (topic in sources) {
        our_leaders = substr(sources[topic], 2); our_followers = substr(targets[topic], 2)
        has_ours = covers(leaders[topic], our_leaders) && covers(followers[topic], our_followers)
        print topic, shown(leaders[topic]), shown(followers[topic]),
          shown(without(leaders[topic], has_ours ? our_leaders : "")),
          shown(without(followers[topic], has_ours ? our_followers : "")),
          merged(leaders[topic], our_leaders), merged(followers[topic], our_followers)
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
    set_throttled_replicas "$topic" "$needed_leaders" "$needed_followers"
  done <<<"$(throttled_replicas)"
}

# unthrottle_topics BATCH
unthrottle_topics() {
  local topic leaders followers other_leaders other_followers earlier
  while read -r topic leaders followers other_leaders other_followers _; do
    earlier=$(recall "$1: $topic had the throttled replicas")
    [[ -z $earlier ]] || read -r other_leaders other_followers <<<"$earlier"
    [[ "$leaders $followers" == "$other_leaders $other_followers" ]] ||
      set_throttled_replicas "$topic" "$other_leaders" "$other_followers"
  done <<<"$(throttled_replicas)"
}

describe_batch() {
  # shellcheck disable=SC2046
  describe_topics $(awk '{ print $2 }' <<<"$moves" | sort -u)
}

wait_for_batch() {
  local total arrived shown='' idle=0
  total=$(grep -c '^to ' <<<"$moves")
  while true; do
    describe_batch
    arrived=$(each_partition 'has_arrived { count++ } END { print count + 0 }')
    [[ $arrived == "$shown" ]] || note "$arrived of $total partitions have arrived."
    shown=$arrived
    ((arrived < total)) || return 0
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
  local file=--reassignment-json-file=$HERE/$1.json moves additional=''
  note "Batch $1"
  how_to_roll_back="run this for the batch, and then for each earlier one, last first:
  kafka-reassign-partitions.sh --bootstrap-server=$servers --execute --additional --reassignment-json-file=$HERE/$1.rollback.json
The script's throttles stay meanwhile. Afterwards --verify lifts them, and an operator's too."
  read_moves "$HERE/$1.json" "$HERE/$1.rollback.json"
  describe_batch
  if [[ -n $(each_partition 'name in to && !has_arrived') ]]; then
    throttle_topics "$1"
    throttle_brokers
    [[ -z $(each_partition 'name in to && is_moving') ]] || additional=--additional
    run kafka reassign-partitions "$file" --execute $additional
    wait_for_batch
  fi
  unthrottle_topics "$1"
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
