# shellcheck shell=bash
# shellcheck disable=SC2154

# in_aws SERVICE COMMAND FLAG..., in $region if that is set
in_aws() {
  TZ=UTC aws "$@" ${region:+"--region=$region"} --output=text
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
  local shown=
  while true; do
    read_msk State
    [[ $answer != '' && $answer != ACTIVE && $answer != FAILED ]] || return 0
    [[ $answer == "$shown" ]] || note "The cluster is $answer."
    shown=$answer
    pause
  done
}

# require_msk CONDITION PROBLEM
require_msk() {
  read_msk "$1"
  [[ $answer == True ]] || fail "$2"
}

# create_msk_cluster CONDITION FLAG... A cluster that is at $arn already must meet the condition.
create_msk_cluster() {
  local condition=$1
  shift
  wait_for_msk
  if [[ -z $answer ]]; then
    run in_aws kafka create-cluster "$@" --query=ClusterArn
    arn=$answer
    wait_for_msk
  fi
  [[ $answer == ACTIVE ]] || fail "the cluster is ${answer:-gone}"
  require_msk "$condition" 'a cluster of this name exists, with other settings. Import it, and plan again'
}

# A cluster is ACTIVE again after an operation that failed, so only the operation tells.
wait_for_msk_operation() {
  local state reason shown=
  while true; do
    run in_aws kafka describe-cluster-operation-v2 "--cluster-operation-arn=$1" \
      '--query=ClusterOperationInfo.[OperationState, ErrorInfo.ErrorString]'
    read -r state reason <<<"$answer"
    [[ $state != *FAILED* && $state != *ROLLBACK* ]] || fail "MSK's operation ended as $state: $reason"
    [[ $state != *COMPLETE ]] || return 0
    [[ $state == "$shown" ]] || note "The operation is $state."
    shown=$state
    pause
  done
}

# update_msk CONDITION COMMAND FLAG... does nothing if the cluster meets the JMESPath condition already.
update_msk() {
  local condition=$1 version is_met
  shift
  wait_for_msk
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
  require_msk "$condition" "MSK's operation is complete, but the cluster doesn't show the change"
}

delete_msk_cluster() {
  wait_for_msk
  [[ -n $answer ]] || return 0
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

need_mapping() {
  read_mapping State
  [[ -n $answer ]] || fail "$1 was not found in this account and region. Import what exists, and plan again"
}

# Only a clear answer counts, so that this needs no permission that the change itself doesn't.
check_function_exists() {
  try in_aws lambda get-function-configuration "--function-name=$1" || ! grep -Fq '(ResourceNotFoundException)' "$ERRORS" ||
    fail "the function $1 does not exist"
}

# Waits until Lambda will take a change, and sets $answer to the mapping's state.
wait_for_mapping() {
  while true; do
    read_mapping State
    [[ $answer == *ing ]] || return 0
    pause
  done
}

# create_mapping STATE CONDITION FLAG... A mapping that is at $uuid already must meet the condition.
create_mapping() {
  local state=$1 condition=$2
  shift 2
  wait_for_mapping
  if [[ -z $answer ]]; then
    run in_aws lambda create-event-source-mapping "$@" --query=UUID
    uuid=$answer
  else
    read_mapping "$condition"
    [[ $answer == True ]] || fail "the mapping $uuid reads this source already, with other settings. Import it, and plan again"
  fi
  wait_for_mapping
  [[ $answer == "$state" ]] || fail "the mapping $uuid is ${answer:-gone}, and should be $state"
}

# update_mapping STATE FLAG... STATE is - where the change leaves it as it is.
update_mapping() {
  local state=$1
  shift
  wait_for_mapping
  [[ -n $answer ]] || fail 'the mapping was not found in this account and region'
  run in_aws lambda update-event-source-mapping "--uuid=$uuid" "$@"
  wait_for_mapping
  [[ $state == - || $answer == "$state" ]] || fail "the mapping $uuid is ${answer:-gone}, and should be $state"
}

delete_mapping() {
  wait_for_mapping
  [[ -n $answer ]] || return 0
  run in_aws lambda delete-event-source-mapping "--uuid=$uuid"
  wait_for_mapping
  [[ -z $answer ]] || fail "the mapping $uuid is $answer, and was not deleted"
}
