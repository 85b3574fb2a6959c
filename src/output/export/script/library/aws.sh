# shellcheck shell=bash
# shellcheck disable=SC2119,SC2120,SC2154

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

# Like check_exists, for a version of Kafka.
check_msk_offers() {
  ! try in_aws kafka list-kafka-versions "--query=KafkaVersions[?Status=='ACTIVE'].Version" ||
    tr '\t' '\n' <<<"$answer" | grep -Fx -- "$1" >/dev/null || fail "MSK makes no new cluster with Kafka $1"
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

# need_bequest STEP WHAT, unless $facts show that the successor exists
need_bequest() {
  [[ -f $JOURNAL.$1 || -n $facts ]] || fail "$2 could only be read from its predecessor, which is gone. Create the mapping yourself, and refresh"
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
