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

# lower_min_isr TOPIC COUNT, unless its moves are over
lower_min_isr() {
  describe_topics "$1"
  [[ -z $(each_partition 'name in to && !has_arrived') ]] || set_configs "$1" "min.insync.replicas=$2"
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
