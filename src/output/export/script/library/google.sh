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

# in_google clusters|topics VERB RESOURCE FLAG... The whole resource name keeps a name such as --help from being a flag.
in_google() {
  local project=${cluster#projects/}
  gcloud managed-kafka "$@" "--project=${project%%/*}" --quiet
}

# read_google_cluster FIELD,... sets $answer. It is empty if the cluster is gone.
read_google_cluster() {
  run_unless_gone in_google clusters describe "$cluster" "--format=value[separator='/']($1)"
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
  local shown=
  while true; do
    read_google_cluster state
    [[ $answer == *ING ]] || return 0
    [[ $answer == "$shown" ]] || note "The cluster is $answer."
    shown=$answer
    pause
  done
}

# create_google_cluster VCPU/MEMORY_BYTES/KEY FLAG...
create_google_cluster() {
  local wanted=$1
  shift
  wait_for_google
  if [[ -z $answer ]]; then
    run in_google clusters create "$cluster" "$@"
    wait_for_google
  fi
  [[ $answer == ACTIVE ]] || fail "the cluster is ${answer:-gone}"
  read_google_cluster capacityConfig.vcpuCount,capacityConfig.memoryBytes,gcpConfig.kmsKey
  [[ $answer == "$wanted" ]] || fail "$cluster exists, with another size or key. Import it, and plan again"
}

update_google_cluster() {
  wait_for_google
  run in_google clusters update "$cluster" "$@"
  wait_for_google
  [[ $answer == ACTIVE ]] || fail "the cluster is ${answer:-gone}"
}

# is_old_google_cluster [KEY OF ITS SUCCESSOR]. Only another key makes a successor of the same name.
is_old_google_cluster() {
  read_google_cluster state,gcpConfig.kmsKey
  [[ -n $answer && ($# == 0 || ${answer#*/} != "$1") ]]
}

# Takes the optional argument of is_old_google_cluster.
# shellcheck disable=SC2120
delete_google_cluster() {
  wait_for_google
  is_old_google_cluster "$@" || return 0
  run in_google clusters delete "$cluster"
  wait_for_google
  [[ -z $answer ]] || fail "the cluster is $answer, and was not deleted"
}

# Sets $answer to PARTITIONS/FACTOR. It is empty if the topic is gone.
read_google_topic() {
  run_unless_gone in_google topics describe "$cluster/topics/$1" "--format=value[separator='/'](partitionCount,replicationFactor)"
}

# create_google_topic NAME PARTITIONS FACTOR [--configs=...]
create_google_topic() {
  read_google_topic "$1"
  if [[ -z $answer ]]; then
    run in_google topics create "$cluster/topics/$1" "--partitions=$2" "--replication-factor=$3" "${@:4}"
    return
  fi
  [[ $answer == "$2/$3" ]] || fail "$1 exists, with other partitions and replicas: $answer. Import it, and plan again"
  note 'It exists already.'
  (($# == 3)) || run in_google topics update "$cluster/topics/$1" "${@:4}"
}

# add_google_partitions TOPIC COUNT
add_google_partitions() {
  read_google_topic "$1"
  [[ -n $answer ]] || fail "$1 does not exist. Import what exists, and plan again"
  ((${answer%/*} >= $2)) || run in_google topics update "$cluster/topics/$1" "--partitions=$2"
}

# is_old_google_topic NAME PARTITIONS/FACTOR [THOSE OF ITS SUCCESSOR]
is_old_google_topic() {
  read_google_topic "$1"
  [[ -n $answer && $answer != "${3:-}" ]] || return 1
  # The recorded shape may have a * for what isn't known.
  # shellcheck disable=SC2053
  [[ $answer == $2 ]] ||
    fail "$1 has the partitions and replicas $answer, so it may not be the topic that was recorded. Import it, and plan again"
}

# Takes the arguments of is_old_google_topic. Google gives a topic no id, so its shape has to tell.
delete_google_topic() {
  is_old_google_topic "$@" || return 0
  run in_google topics delete "$cluster/topics/$1"
}
