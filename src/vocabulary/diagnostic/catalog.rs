//! Why each finding exists. `explain` and the page of rules are both written from this table.

use super::{Code, Severity};

const OWN: &str = "brokerplan itself";
const GOOGLE: &str = "cloud.google.com/managed-service-for-apache-kafka/docs (brokers, plan-cluster-size, quotas)";
const MSK: &str =
    "docs.aws.amazon.com/msk/latest/developerguide (bestpractices, limits, msk-remove-broker, intelligent-rebalancing)";
const LAMBDA_SQS: &str = "docs.aws.amazon.com/lambda/latest/dg (services-sqs-configure, services-sqs-scaling)";
const LAMBDA: &str = "docs.aws.amazon.com/lambda/latest/dg (kafka-scaling-modes, invocation-eventsourcemapping, kafka-consumer-group-id)";
const KAFKA: &str = "kafka.apache.org/documentation";
const KAFKA_AND_MSK: &str = "kafka.apache.org/documentation, the answers of a Kafka 3.9 broker, and the MSK manual";
const KAFKA_AND_LAMBDA: &str =
    "kafka.apache.org/documentation, and the AWS Lambda guide (invocation-eventfiltering, kafka-retry-configurations)";
const OWNERS_OF_TOPICS: &str =
    "the source of Kafka (TopicAdmin, InternalTopicManager) and of Schema Registry (KafkaStore)";
const SERVICES: &str = "the manuals of Google Managed Service for Apache Kafka, Amazon MSK and AWS Lambda";
const APIS: &str =
    "the manuals and API references of Google Managed Service for Apache Kafka, Amazon MSK and AWS Lambda";

/// Which findings of a code `allow` turns into notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    Always,
    /// Warnings, and errors about a service's limit, which may have changed.
    Limits,
    Warnings,
    Never,
}

impl Allowance {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Always => "yes",
            Self::Limits => "only where it is a warning, or about a limit that the service may have lifted",
            Self::Warnings => "only where it is a warning",
            Self::Never => "no",
        }
    }
}

/// How well a rule is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Own,
    Documented,
    PartlySecondary,
    Inferred,
}

impl Evidence {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Own => "brokerplan's own rule",
            Self::Documented => "documented",
            Self::PartlySecondary => "documented, in part from third-party copies",
            Self::Inferred => "inferred from the documentation",
        }
    }
}

pub struct Explanation {
    pub severities: &'static [Severity],
    pub allowance: Allowance,
    pub evidence: Evidence,
    pub source: &'static str,
    pub reason: &'static str,
}

impl Code {
    #[rustfmt::skip]
    pub fn explanation(self) -> Explanation {
        use Allowance::{Always, Limits, Never, Warnings};
        use Evidence::{Documented, Inferred, Own, PartlySecondary};
        use Severity::{Error, Note, Warning};

        let rule = |severities: &'static [Severity], allowance, evidence, source, reason| {
            Explanation { severities, allowance, evidence, source, reason }
        };
        match self {
            Self::Syntax => rule(&[Error], Never, Own, OWN,
                "The text is not valid HCL. The parser stops at the first such mistake in each file."),
            Self::InvalidExpression => rule(&[Error], Never, Own, OWN,
                "An expression has no value: an operand has the wrong type, an index is missing, or a function \
                 refuses its arguments."),
            Self::InvalidValue => rule(&[Error, Warning], Limits, Documented, APIS,
                "A value has the wrong type, unit, name or range, and no other code covers it. That includes \
                 Lambda's limits on servers, filters, types of access and destinations; Google's on labels, keys \
                 and disks; MSK's on the names of versions and on provisioned throughput; the replication factor and \
                 Kafka versions of MSK Express; and SCRAM on a cluster that has it off. It is a warning where the \
                 service is only likely to refuse the value. It is also the code of a variable's failed validation."),
            Self::UnknownAttribute => rule(&[Error, Warning], Warnings, Own, OWN,
                "The block has no such attribute. It is not ignored, because a misspelt setting would silently take \
                 its default. In a template, a property that resembles no known one may be new, and is a warning."),
            Self::UnknownBlock => rule(&[Error], Never, Own, OWN,
                "There is no such kind of block in this place. Terraform's own resources are read from its plan, \
                 with --terraform."),
            Self::UnknownReference => rule(&[Error], Never, Own, OWN,
                "An expression names something that is not declared."),
            Self::MissingAttribute => rule(&[Error], Never, Own, OWN,
                "A required attribute or variable has no value."),
            Self::Duplicate => rule(&[Error], Never, Documented, KAFKA,
                "One address is declared twice, two clusters have one name in one place, or two topics have one \
                 name in a cluster. Topic names that differ only in . against _ collide in Kafka's metrics, so \
                 Kafka refuses the second. A stack makes a successor while the first still has the name."),
            Self::Cycle => rule(&[Error], Never, Own, OWN,
                "Values depend on one another in a circle. The message gives the chain."),
            Self::LimitExceeded => rule(&[Error], Never, Own, OWN,
                "The input is larger than brokerplan accepts. The limits are far above real use, so look for a \
                 mistake first."),
            Self::AmbiguousMatch => rule(&[Error], Never, Own, OWN,
                "A block could be more than one recorded resource, or the reverse. A wrong guess would hand one \
                 resource's history to another."),
            Self::RootConflict => rule(&[Error, Warning], Never, Own, OWN,
                "Recording this plan or template would erase a record that it doesn't destroy, or take one from a named \
                 root. Give each root or stack that shares the state its own --root, or --forget a record of what is gone. A \
                 plan warns, and apply refuses."),
            Self::PreventDestroy => rule(&[Error], Never, Own, OWN,
                "A resource with prevent_destroy would be destroyed or replaced. The protection is recorded in the \
                 state, so deleting the resource's block does not lift it: apply the block without it first. A block \
                 that stays is protected only while it says so."),
            Self::Policy => rule(&[Error, Warning], Always, Own, OWN,
                "The condition of one of your own policy blocks is false. Allow it by the policy's name, as \
                 policy.NAME. Only --allow passes a policy that came from --policy."),
            Self::DataLoss => rule(&[Error], Always, Documented, KAFKA,
                "Records that exist are deleted. A topic is destroyed or replaced, by itself or with its cluster, or \
                 it keeps less: by a shorter retention, a lower retention.bytes, or a change between compact and \
                 delete, whether the topic sets that or inherits it. A cluster with no recorded topics gets the \
                 finding itself. So does a mapping whose queue is destroyed, replaced or made to keep less."),
            Self::WrongState => rule(&[Warning], Always, Own, OWN,
                "The plan destroys or replaces more than half of the recorded resources, and at least 8. The usual \
                 cause is the state or the variables of another environment."),
            Self::UnusedConsent => rule(&[Note], Never, Own, OWN,
                "An entry of brokerplan.accept.hcl is for harm that this plan doesn't do, or was used by an earlier \
                 apply. It lets nothing through."),
            Self::StaleId => rule(&[Error, Warning], Always, Own, OWN,
                "A resource is replaced, and its block still gives the uuid or arn of the one that goes. The cloud \
                 gives the new one another, so later commands would miss it. For export script it is always an error."),
            Self::ProbableRename => rule(&[Note], Never, Own, OWN,
                "A name that came from a block's label changed with the label, which destroys one resource and \
                 creates another. Writing the old name makes it a move."),
            Self::StateDrift => rule(&[Note], Never, Own, OWN,
                "Terraform's or an import's values differ from the recorded ones, and are taken as the truth. \
                 Terraform doesn't know Google's brokers, so beside it they are never fewer than recorded."),
            Self::ImportNote => rule(&[Warning, Note], Never, Own, OWN,
                "An import or a refresh passed something over, or a file may not tell the whole story. It is a warning \
                 where a whole cluster or region went unchecked."),
            Self::LayoutNotImported => rule(&[Warning], Always, Own, OWN,
                "A reassignment starts from a layout that is only an estimate. It may move more than it says or \
                 leave replicas on a broker that goes, and its rollback would restore a guess."),
            Self::InvalidState => rule(&[Error], Never, Own, OWN,
                "The state is empty, cut short, conflict-marked, inconsistent or from a newer format. It is never \
                 overwritten."),
            Self::StalePlan => rule(&[Error, Warning], Never, Own, OWN,
                "A saved plan was made from another state than the present one, so applying it would undo whatever \
                 came between. For export it is a warning."),
            Self::StateLocked => rule(&[Error], Never, Own, OWN,
                "Another process is writing the state. The lock ends with that process, so it never needs to be \
                 removed by hand."),
            Self::InvalidInput => rule(&[Error], Never, Own, OWN,
                "A command's arguments, a saved plan, or a file given to import, --terraform or simulate can't be \
                 used."),
            Self::Io => rule(&[Error], Never, Own, OWN,
                "A file can't be read or written. A failed write leaves the earlier contents in place."),
            Self::ToolFailed => rule(&[Error], Never, Own, OWN,
                "A tool that refresh ran failed, timed out or is not installed, so nothing was recorded. Only a \
                 cloud's own \"not found\" means that a cluster is gone."),
            Self::NotApproved => rule(&[Error], Never, Own, OWN,
                "apply and refresh record nothing without the answer yes, --auto-approve or a saved plan."),
            Self::VcpuTooLow => rule(&[Error], Always, Documented, GOOGLE,
                "A Google cluster needs 3 vCPU, and 1 for each broker. Brokers are never removed, so a cluster that \
                 once was large has a higher floor."),
            Self::MemoryRatio => rule(&[Error], Always, Documented, GOOGLE,
                "A Google cluster needs 1 to 8 GiB of memory for each vCPU."),
            Self::UpscaleShrinksBrokers => rule(&[Error, Warning], Always, Documented, GOOGLE,
                "Google refuses an update that adds a broker and leaves each with under 90% of the vCPU or memory \
                 that it had, unless allow_broker_downscale is set. From 45 vCPU, 48 is refused and 54 works. It is \
                 a warning when no broker is added, but one total rises while the other share falls that far."),
            Self::DiskTooSmall => rule(&[Error], Always, Documented, GOOGLE,
                "A Google broker needs 100 GiB of disk for each of its vCPU."),
            Self::DiskShrinks => rule(&[Error, Warning], Warnings, Documented, SERVICES,
                "Neither Google nor MSK shrinks a broker's disk. It is a warning when a custom size on Google is \
                 unset again: the disks keep their size."),
            Self::TooManyReplicas => rule(&[Error], Always, Documented, GOOGLE,
                "A Google cluster holds at most 100,000 partition replicas."),
            Self::BrokerReplicaLimit => rule(&[Warning], Always, PartlySecondary, SERVICES,
                "A broker holds more replicas than its provider recommends: 4,000 on Google, and by instance type \
                 on MSK. Past a second, higher number, MSK also blocks changes of configuration and moves to a \
                 smaller type."),
            Self::Subnet => rule(&[Error, Warning], Limits, Documented, GOOGLE,
                "A Google cluster takes 1 to 10 subnets, each written projects/P/regions/R/subnetworks/S and in the \
                 cluster's region. MSK takes one subnet in each zone. That is only a warning while Terraform doesn't \
                 know the list of subnets."),
            Self::DrainIncomplete => rule(&[Warning], Always, Own, OWN,
                "Brokers are removed, and no listing of all the cluster's topics was ever imported. The plan then \
                 can't move __consumer_offsets or any other unrecorded topic. If those lose their replicas, consumer \
                 groups stop. The script checks the brokers, and won't remove one that still holds a replica."),
            Self::BrokersNotEmpty => rule(&[Error, Warning], Always, Documented, MSK,
                "Terraform's plan removes MSK brokers that hold replicas. MSK removes only empty brokers, and \
                 Terraform moves no partitions. It is a warning where the layout is an estimate."),
            Self::Unhealthy => rule(&[Warning], Never, Own, OWN,
                "An imported listing shows offline or under-replicated partitions, a reassignment in progress, or an \
                 ESM whose last result is a problem. What was imported is recorded, but may not last."),
            Self::Quota => rule(&[Warning], Always, Documented, SERVICES,
                "A default quota is passed. Google allows 5 clusters, 750 vCPU, 6,000 GiB of memory and 200 TiB of \
                 disk in a project and region. MSK allows 30 brokers in a cluster with ZooKeeper, 60 with KRaft, \
                 and 90 in an account and region. Lambda allows 5 filters on a mapping, and 10 on request."),
            Self::ClusterOverloaded => rule(&[Warning], Always, Inferred, SERVICES,
                "The peak traffic takes over 80% of what some broker can carry: its vCPU on Google, its disk or \
                 network on MSK Standard, its ingress or egress on Express, or its throughput_per_broker."),
            Self::DiskFull => rule(&[Error, Warning], Always, Inferred, SERVICES,
                "A broker's data passes 80% of its disk on Google, or 85% elsewhere: now, once retention is reached, \
                 during a move, or within 90 days where there is no retention. A broker with a full disk stops. It \
                 is an error when the change takes a disk past 100%, however the replicas may really lie, or adds \
                 over 5 points to one that was past it already."),
            Self::SingleReplica => rule(&[Warning], Always, Documented, KAFKA,
                "A partition with one replica is offline whenever its broker restarts, which managed services do for \
                 every patch. Its records are lost with that broker's disk."),
            Self::ZoneLoss => rule(&[Warning], Always, Inferred, SERVICES,
                "The loss of one zone would stop a topic that survives the loss of a broker, or give another broker \
                 more than it can carry. A broker without a rack may be in any zone, so its cluster gets this too. \
                 A cluster in one zone is not checked."),
            Self::RestartOutage => rule(&[Error, Warning], Always, Inferred, SERVICES,
                "The change restarts the brokers one at a time, and some topic can't lose one. MSK restarts them for \
                 a new instance type or Kafka version, and Google for a change of vCPU or memory. The change causes \
                 the outage, so this is never an existing finding. A new revision of an MSK configuration may \
                 restart them, and is a warning."),
            Self::MoveStalls => rule(&[Error, Warning], Always, Documented, KAFKA,
                "Producers write to the partitions that a broker is copying as fast as the throttle lets it copy, so \
                 the new replicas never catch up. Moves that a service makes by itself are not checked."),
            Self::BrokersPerZone => rule(&[Error], Always, Documented, MSK,
                "MSK keeps the same number of brokers in each zone, so their count is a multiple of the zones."),
            Self::UnsupportedChange => rule(&[Error, Warning], Limits, PartlySecondary, MSK,
                "The service refuses this change to a resource that exists, or takes it and doesn't make it. A stack \
                 ignores an edit of a mapping's topic or consumer group, a parameter's default, or a pinned \
                 configuration. MSK detaches no configuration, and Serverless changes no topic's cleanup policy. \
                 MSK removes no brokers on t3 or before Kafka 2.8.1, and moves no cluster to t3. It moves from \
                 ZooKeeper to KRaft, and so to Kafka 4, only from 3.9.x, and to smaller brokers only while they \
                 hold few enough replicas. Standard to Express is a staged upgrade in place, and a warning that \
                 lists the conditions that don't hold yet: Kafka 3.9.x with KRaft, three zones, no t3 brokers, no \
                 tiered storage, and every topic at factor 3 without its own min.insync.replicas, segment.bytes or \
                 segment.ms. For export script it is an error. It is also a warning for a change that the service \
                 is only likely to refuse, or makes differently than asked."),
            Self::PartitionsDecrease => rule(&[Error], Never, Documented, KAFKA,
                "Kafka never removes partitions from a topic. Fewer need a new topic."),
            Self::ReplicationExceedsBrokers => rule(&[Error], Never, Documented, KAFKA,
                "Each replica of a partition needs a broker of its own."),
            Self::MinIsr => rule(&[Warning], Always, Documented, KAFKA,
                "min.insync.replicas is 2 or more, and not below the replication factor, so writes with acks=all \
                 fail whenever a replica is down. Before Kafka 3.7, a minimum above the factor fails them always. \
                 The default is 2 on Google and on MSK in three zones, unless topic_defaults says otherwise."),
            Self::TopicConfig => rule(&[Error, Warning], Always, PartlySecondary, KAFKA_AND_MSK,
                "Kafka refuses a config whose value is malformed or out of range, a minimum compaction lag above \
                 the maximum, and remote storage together with compaction or with a local retention above the \
                 total. MSK Express fixes min.insync.replicas at 2, keeps unclean elections off, takes no \
                 segment.bytes, and no max.compaction.lag.ms under 7 days. Serverless takes only seven configs, and \
                 messages of up to 8 MiB. A topic on MSK gets tiered storage only once. An unknown key \
                 is a warning, since a newer Kafka may know it. So are segment.bytes on Google, and turning a \
                 topic's remote storage off without giving up the records there."),
            Self::InvalidAssignment => rule(&[Error], Never, Documented, KAFKA,
                "A pin names a partition or broker that doesn't exist, repeats a broker, or differs in length from \
                 the replication factor. Or a pin, a factor or a move breaks Confluent's placement constraints."),
            Self::ZoneSkew => rule(&[Warning], Always, Inferred, SERVICES,
                "Replicas are spread over zones first. While one zone has fewer brokers, those carry as much as \
                 before, whatever is added elsewhere."),
            Self::IdleBrokers => rule(&[Warning], Always, Documented, SERVICES,
                "Without rebalancing, added brokers get only new partitions, and are paid for all the same."),
            Self::HotPartition => rule(&[Warning], Always, Inferred, LAMBDA,
                "A partition takes over twice its topic's mean while brokers are balanced by count, or more than \
                 the 5 MB/s that the one poller reading it can carry, or more than the 15 MB/s that Express takes on \
                 one partition."),
            Self::TrafficExceeded => rule(&[Warning], Always, Own, OWN,
                "The measured peak or duration is over 1.5 times what is declared, or records are that much smaller. \
                 Every check uses the worse figure, so the declared one says nothing true."),
            Self::PollersRange => rule(&[Error], Limits, Documented, LAMBDA,
                "For Kafka, min_pollers is 1 to 200 and max_pollers 1 to 2,000; for SQS, 2 to 200 and 2 to 10,000. \
                 The minimum is never above the maximum."),
            Self::PollersCapped => rule(&[Warning], Always, Documented, LAMBDA,
                "To keep each partition in order, Lambda uses at most one poller for each, so pollers beyond the \
                 partitions do nothing."),
            Self::NeedsProvisioned => rule(&[Error], Always, Documented, LAMBDA,
                "On Kafka, retries, record age, bisection, partial batch responses, a kafka:// destination and a \
                 schema registry work only in provisioned mode."),
            Self::GroupTooLarge => rule(&[Error], Always, Documented, LAMBDA,
                "A poller group has at most 100 mappings. Its scope, one account and region, is inferred."),
            Self::GroupPollers => rule(&[Error], Always, Documented, LAMBDA,
                "The max_pollers of a group's mappings sum to at most 2,000. Eleven at the default of 200 pass \
                 that."),
            Self::GroupVpc => rule(&[Warning], Always, Documented, LAMBDA,
                "Mappings share pollers only within a VPC, so a group that spans several is priced as one group for \
                 each."),
            Self::DuplicateConsumerGroup => rule(&[Error, Warning], Warnings, Documented, LAMBDA,
                "A consumer group belongs to one mapping. It is a warning when the two are on different clusters."),
            Self::DuplicateEsm => rule(&[Error], Never, Documented, LAMBDA,
                "Lambda refuses a second mapping with the same source, topic and function, even as the \
                 successor that Terraform or CloudFormation creates before it destroys the first."),
            Self::FailureLoop => rule(&[Error], Never, Documented, LAMBDA,
                "A mapping that sends failed records to its own topic would read them again for ever."),
            Self::OffsetsLost => rule(&[Error, Warning], Always, Documented, LAMBDA,
                "A mapping has no offsets if it gets a new consumer group, keeps its group but reads another cluster \
                 or topic, or is made anew after it was found gone. From LATEST it then skips the backlog, and from \
                 TRIM_HORIZON it replays the topic. It is a warning where the offsets may have survived, or where one \
                 mapping only seems to take over from another. In a stack, which can rename in no other way, that \
                 is an error."),
            Self::BreaksConsumer => rule(&[Error], Always, Own, OWN,
                "A topic or a cluster is destroyed or replaced while an ESM goes on reading it: one that is someone \
                 else's, is being forgotten, or still names the topic. The ESM stays in Lambda, and loses its source \
                 or its offsets."),
            Self::UnknownTopic => rule(&[Warning], Always, Own, OWN,
                "A mapping names a topic that isn't declared, though others of its cluster are. Lambda accepts the \
                 name and then reads nothing."),
            Self::EsmUnderprovisioned => rule(&[Warning, Note], Always, Inferred, LAMBDA,
                "At its usable maximum the mapping carries less than its source produces, so its lag grows without \
                 end. The message says what it runs out of first. In a peak that passes, it is a note if the mapping \
                 catches up in time."),
            Self::NetworkChange => rule(&[Note], Never, Documented, LAMBDA,
                "An on-demand Kafka mapping needs PrivateLink endpoints for Lambda and STS, or a NAT gateway. A \
                 provisioned one doesn't."),
            Self::FlowStops => rule(&[Error], Always, Documented, SERVICES,
                "The change is sure to stop or discard every record of a flow: a size limit under the declared or \
                 measured size of a record, a record too large for Lambda, a reserved concurrency of 0, or filters of \
                 which none can match."),
            Self::RecordsAtRisk => rule(&[Warning], Always, Documented, KAFKA_AND_LAMBDA,
                "The change makes it possible that records are refused, lost, misplaced or never processed. A service's \
                 own default never gets this finding."),
            Self::TopicRole => rule(&[Error, Warning], Always, Documented, OWNERS_OF_TOPICS,
                "A topic of Kafka Connect, Schema Registry or Kafka Streams lacks the cleanup policy or the partitions \
                 that its owner needs. It is harm if the topic declares its role, and a warning if only its name \
                 suggests one."),
            Self::VisibilityTimeout => rule(&[Error], Always, Documented, LAMBDA_SQS,
                "Lambda refuses to create or update a mapping whose queue has a visibility timeout under the \
                 function's timeout, since a message would be delivered again while it is still being processed. \
                 AWS advises six times the function's timeout, plus the batching window. The rule needs both \
                 timeouts to be known."),
            Self::ReservedConcurrency => rule(&[Warning], Always, Documented, LAMBDA_SQS,
                "The maximum_concurrency of a function's enabled mappings adds up to more than the function has \
                 reserved, over all its aliases. Lambda accepts that, but throttles the function when the queues \
                 are busy, and throttled messages can end up in a dead-letter queue."),
        }
    }
}
