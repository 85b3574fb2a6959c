"""`aws kafka` and `aws lambda`, in one account and region. Every MSK cluster leads to the one Kafka cluster."""

import json

import kafka
from calls import Call, Fault, Json, Refusal, require
from query import search

ACCOUNT = "123456789012"
REGION = "eu-west-1"
LOOKS_PER_OPERATION = 3
# The fields of the two requests that create something.
CLUSTER_FIELDS = ["ClientAuthentication", "EncryptionInfo", "EnhancedMonitoring", "NumberOfBrokerNodes", "Rebalancing"]
MAPPING_FIELDS = [
    *["AmazonManagedKafkaEventSourceConfig", "BatchSize", "DestinationConfig", "EventSourceArn", "FilterCriteria"],
    *["KMSKeyArn", "MaximumBatchingWindowInSeconds", "MaximumRetryAttempts", "ProvisionedPollerConfig"],
    *["SelfManagedEventSource", "SourceAccessConfigurations", "StartingPosition", "Topics"],
]
SKELETON = [
    *CLUSTER_FIELDS,
    *MAPPING_FIELDS,
    *["BrokerNodeGroupInfo", "ClientSubnets", "ClusterName", "FunctionName", "InstanceType", "KafkaVersion"],
    *["DataVolumeKMSKeyId", "EbsStorageInfo", "Enabled", "EncryptionAtRest", "Iam", "Sasl", "StorageInfo"],
    *["ConsumerGroupId", "Endpoints", "Filters", "Pattern", "VolumeSize"],
    *["Destination", "MaximumPollers", "MinimumPollers", "OnFailure", "Type", "URI"],
]
VERSIONS = ["3.7.x", "3.8.x", "3.9.x"]
# The commands that only ask whether something exists: the flag that names it, and the error if it is in `missing`.
LOOKUPS = {
    "describe-secret": ("secret-id", "ResourceNotFoundException"),
    "describe-subnets": ("subnet-ids", "InvalidSubnetID.NotFound"),
    "get-function-configuration": ("function-name", "ResourceNotFoundException"),
    "get-queue-url": ("queue-name", "AWS.SimpleQueueService.NonExistentQueue"),
}


class NotFound(Exception):
    """Its argument is the service's code."""


def given(call: Call, fields: list[str]) -> Json:
    """The values of those of the API's fields that the call has a flag for."""
    by_flag = {field.lower(): field for field in fields}
    values = {}
    for flag in call.flags:
        if field := by_flag.get(flag.replace("-", "")):
            values[field] = json.loads(call[flag]) if call[flag][0] in "[{0123456789" else call[flag]
    return values


def tags(call: Call) -> Json:
    values = given(call, ["Tags"])
    require(not any(key.startswith("aws:") for key in values.get("Tags", {})), "a tag has AWS's own prefix")
    return values


def begin(resource: Json, state: str, then: str) -> None:
    resource.update(State=state, then=then, looks_left=LOOKS_PER_OPERATION)


def look_at(resources: Json, key: str, error: str) -> Json:
    resource: Json | None = resources.get(key)
    if resource and "then" in resource:
        resource["looks_left"] -= 1
        if resource["looks_left"] == 0:
            resource["State"] = resource.pop("then")
            del resource["looks_left"]
            resource.update(resource.pop("result", {}))
    if resource is None or resource["State"] == "gone":
        resources.pop(key, None)
        raise NotFound(error)
    return resource


def ready(resources: Json, key: str) -> Json:
    require(key in resources and "then" not in resources[key], f"{key} is gone or busy")
    resource: Json = resources[key]
    return resource


def create_cluster(world: Json, call: Call) -> Json:
    name = call["cluster-name"]
    require(all(other["ClusterName"] != name for other in world["msk"].values()), "the name is taken")
    arn = f"arn:aws:kafka:{REGION}:{ACCOUNT}:cluster/{name}/{len(world['changes'])}"
    settings = given(call, [*CLUSTER_FIELDS, "BrokerNodeGroupInfo", "StorageMode"])
    settings["CurrentBrokerSoftwareInfo"] = {"KafkaVersion": call["kafka-version"]}
    cluster = {"ClusterArn": arn, "ClusterName": name, "ClusterType": "PROVISIONED", "Provisioned": settings}
    world["msk"][arn] = cluster | {"CurrentVersion": "K"} | tags(call)
    begin(world["msk"][arn], "CREATING", "ACTIVE")
    set_broker_count(world, settings["NumberOfBrokerNodes"])
    return cluster


def set_broker_count(world: Json, count: int) -> None:
    held = [broker for _, _, partition in kafka.all_partitions(world) for broker in partition["replicas"]]
    require(max(held, default=0) <= count, "a broker that goes holds replicas")
    world["brokers"] = {str(n): world["brokers"].get(str(n), kafka.new_broker(n)) for n in range(1, count + 1)}


def update_cluster(world: Json, command: str, call: Call) -> Json:
    cluster = ready(world["msk"], call["cluster-arn"])
    require(call["current-version"] == cluster["CurrentVersion"], "the version is stale")
    settings = json.loads(json.dumps(cluster["Provisioned"]))
    nodes = settings["BrokerNodeGroupInfo"]
    if command == "update-broker-type":
        nodes["InstanceType"] = call["target-instance-type"]
    elif command == "update-broker-storage":
        size = json.loads(call["target-broker-ebs-volume-info"])[0]["VolumeSizeGB"]
        nodes["StorageInfo"]["EbsStorageInfo"]["VolumeSize"] = size
    elif command == "update-broker-count":
        settings["NumberOfBrokerNodes"] = int(call["target-number-of-broker-nodes"])
        set_broker_count(world, settings["NumberOfBrokerNodes"])
    elif command == "update-cluster-kafka-version":
        settings["CurrentBrokerSoftwareInfo"]["KafkaVersion"] = call["target-kafka-version"]
    elif command == "update-storage":
        settings.update(given(call, ["StorageMode"]))
        nodes["StorageInfo"]["EbsStorageInfo"].update(given(call, ["ProvisionedThroughput"]))
    elif command == "update-rebalancing":
        settings.update(given(call, ["Rebalancing"]))
    require(settings != cluster["Provisioned"], "the update changes nothing")
    begin(cluster, "UPDATING", "ACTIVE")
    if command != world.get("failing_operation"):
        cluster["result"] = {"Provisioned": settings, "CurrentVersion": cluster["CurrentVersion"] + "1"}
    return {"ClusterOperationArn": f"{cluster['ClusterArn']}#{command}"}


def describe_operation(world: Json, operation: str) -> Json:
    arn, command = operation.split("#")
    if look_at(world["msk"], arn, "NotFoundException")["State"] == "UPDATING":
        return {"OperationState": "UPDATE_IN_PROGRESS"}
    if command == world.get("failing_operation"):
        return {"OperationState": "UPDATE_FAILED", "ErrorInfo": {"ErrorString": "The zone has no capacity"}}
    return {"OperationState": "UPDATE_COMPLETE"}


def identity(mapping: Json) -> list[object]:
    return [mapping.get(field) for field in ["FunctionArn", "EventSourceArn", "SelfManagedEventSource", "Topics"]]


def function_arn(call: Call) -> str:
    return f"arn:aws:lambda:{REGION}:{ACCOUNT}:function:{call['function-name'].split(':function:')[-1]}"


def create_mapping(world: Json, call: Call) -> Json:
    uuid = f"uuid-{len(world['changes'])}"
    mapping = {"UUID": uuid, "FunctionArn": function_arn(call), "BatchSize": 100} | given(call, MAPPING_FIELDS)
    mapping["EventSourceMappingArn"] = f"arn:aws:lambda:{REGION}:{ACCOUNT}:event-source-mapping:{uuid}"
    world["tags"][uuid] = tags(call).get("Tags", {})
    require(all(identity(other) != identity(mapping) for other in world["mappings"].values()), "it exists already")
    begin(mapping, "Creating", "Disabled" if "no-enabled" in call else "Enabled")
    world["mappings"][uuid] = mapping
    return mapping


def change(world: Json, command: str, call: Call) -> Json:
    world["changes"].append(command)
    if command == "create-cluster":
        return create_cluster(world, call)
    if command == "create-event-source-mapping":
        return create_mapping(world, call)
    if command == "delete-cluster":
        begin(ready(world["msk"], call["cluster-arn"]), "DELETING", "gone")
    elif command == "delete-event-source-mapping":
        begin(ready(world["mappings"], call["uuid"]), "Deleting", "gone")
    elif command == "update-event-source-mapping":
        mapping = ready(world["mappings"], call["uuid"])
        mapping.update(given(call, MAPPING_FIELDS))
        state = "Disabled" if "no-enabled" in call else "Enabled" if "enabled" in call else mapping["State"]
        begin(mapping, "Updating", state)
    else:
        return update_cluster(world, command, call)
    return {}


def read(world: Json, command: str, call: Call) -> Json:
    match command:
        case "get-caller-identity":
            return {"Account": world.get("account", ACCOUNT)}
        case "list-clusters-v2":
            prefix = call["cluster-name-filter"]
            return {"ClusterInfoList": [it for it in world["msk"].values() if it["ClusterName"].startswith(prefix)]}
        case "describe-cluster-v2":
            return {"ClusterInfo": look_at(world["msk"], call["cluster-arn"], "NotFoundException")}
        case "describe-cluster-operation-v2":
            return {"ClusterOperationInfo": describe_operation(world, call["cluster-operation-arn"])}
        case "get-bootstrap-brokers":
            return {"BootstrapBrokerStringTls": "kafka-1.example.com:9094"}
        case "list-kafka-versions":
            return {"KafkaVersions": [{"Version": version, "Status": "ACTIVE"} for version in VERSIONS]}
        case "list-tags":
            return {"Tags": world["tags"][call["resource"].split(":")[-1]]}
        case "list-event-source-mappings":
            arn = function_arn(call)
            return {"EventSourceMappings": [it for it in world["mappings"].values() if it["FunctionArn"] == arn]}
        case "get-event-source-mapping":
            return look_at(world["mappings"], call["uuid"], "ResourceNotFoundException")
    if command not in LOOKUPS:
        raise Fault("the command is not known")
    flag, error = LOOKUPS[command]
    if call[flag] in world.get("missing", []):
        raise NotFound(error)
    return {}


def run(world: Json, call: Call) -> str:
    if "generate-cli-skeleton" in call:
        return json.dumps([field for field in SKELETON if field != world.get("unknown_field")])
    require(call.get("region", REGION) == REGION, "the region is wrong")
    command = call.words[1]
    act = change if command.startswith(("create", "update", "delete")) else read
    try:
        result = search(call.get("query", "@"), act(world, command, call))
    except NotFound as error:
        # As for a user whose `cli_error_format` is `json`.
        is_pinned = call["cli-error-format"] == "legacy"
        raise Refusal(f"An error occurred ({error})" if is_pinned else json.dumps({"Code": str(error)})) from None
    if call.get("output") != "text":
        return json.dumps(result, indent=4)
    return "\t".join(map(str, result if isinstance(result, list) else [result])) + "\n"
