# shellcheck shell=bash
# shellcheck disable=SC2016,SC2034,SC2154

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
