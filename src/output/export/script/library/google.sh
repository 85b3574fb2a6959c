# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154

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

# check_gcloud_knows FLAG... It asks only the installed tool, not Google.
check_gcloud_knows() {
  local flag
  run gcloud managed-kafka clusters create --help
  for flag in "$@"; do
    [[ $answer == *"$flag"* ]] || fail "the installed gcloud can't give $flag to 'managed-kafka clusters create'. Upgrade it"
  done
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

update_google_cluster() {
  operate_on_google update "$@"
  [[ $answer == ACTIVE ]] || fail "the cluster is ${answer:-gone}"
}

# is_old_google_cluster KEY_OF_ITS_SUCCESSOR. Only another key makes a successor of the same name.
is_old_google_cluster() {
  read_google_cluster gcpConfig.kmsKey,state
  [[ -n $answer && ${answer%$'\t'*} != "$1" ]]
}

delete_google_cluster() {
  operate_on_google delete
  [[ -z $answer ]] || fail "the cluster is $answer, and was not deleted"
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
