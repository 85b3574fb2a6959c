# shellcheck shell=bash
# shellcheck disable=SC2016,SC2034,SC2154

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
