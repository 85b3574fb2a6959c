//! `--cloudformation`: what an update of a stack does, against a deployed template and against the state.

mod apps;
mod reading;
mod values;

use serde_json::{Value, json};

use crate::support::*;

const DEPOT: &str = "arn:aws:kafka:eu-west-1:111122223333:cluster/depot/0a1b2c3d-0000-4000-8000-00000000abcd-3";
const TEMPLATE: &str = "--cloudformation template.yaml";

/// A line of `Resources`. `attributes` end in a comma, if there are any.
fn resource(id: &str, kind: &str, attributes: &str, properties: &str) -> String {
    format!("  {id}: {{Type: 'AWS::{kind}', {attributes} Properties: {{{properties}}}}}\n")
}

fn mapping(id: &str, properties: &str) -> String {
    let usual = [
        ("FunctionName", "shipping".to_owned()),
        ("EventSourceArn", format!("'{DEPOT}'")),
        ("Topics", "[parcels]".to_owned()),
        ("StartingPosition", "LATEST".to_owned()),
    ];
    let kept =
        usual.iter().filter(|(name, _)| !properties.contains(name)).map(|(name, value)| format!("{name}: {value}, "));
    resource(id, "Lambda::EventSourceMapping", "", &(kept.collect::<String>() + properties))
}

fn cluster(name: &str, more: &str) -> String {
    let nodes = "InstanceType: kafka.m5.large, ClientSubnets: [subnet-a, subnet-b, subnet-c]";
    let properties = format!(
        "ClusterName: {name}, KafkaVersion: 3.9.x, NumberOfBrokerNodes: 3, BrokerNodeGroupInfo: {{{nodes}}}, {more}"
    );
    resource("Depot", "MSK::Cluster", "", &properties)
}

fn msk_topic(id: &str, attributes: &str, more: &str) -> String {
    let properties =
        format!("ClusterArn: !Ref Depot, TopicName: parcels, PartitionCount: 6, ReplicationFactor: 3, {more}");
    resource(id, "MSK::Topic", attributes, &properties)
}

fn with(resource: String, attributes: &str) -> String {
    resource.replacen("Properties:", &format!("{attributes}, Properties:"), 1)
}

fn stack(resources: &str) -> String {
    format!("Resources:\n{resources}")
}

fn alone(template: &str) -> Repo {
    let repo = Repo::empty();
    repo.write("template.yaml", template);
    repo
}

/// `SEVERITY CODE ADDRESS` for each error and warning, sorted.
fn alarms(plan: &Value) -> Vec<String> {
    let grave = items(&plan["diagnostics"]).iter().filter(|found| found["severity"] != "note");
    let described = grave
        .map(|it| format!("{} {} {}", text(&it["severity"]), text(&it["code"]), it["address"].as_str().unwrap_or("-")));
    let mut all: Vec<String> = described.collect();
    all.sort();
    all
}

/// The plan against the deployed template, which the state must stand in for exactly.
#[track_caller]
fn update_with(flags: &str, deployed: &str, template: &str) -> Value {
    let repo = alone(deployed);
    repo.ok(&format!("apply --auto-approve {TEMPLATE} {flags}"));
    repo.ok(&format!("plan --detailed-exitcode {TEMPLATE} {flags}"));
    repo.write("deployed.yaml", deployed);
    repo.write("template.yaml", template);
    let compared = repo.json(&format!("plan {TEMPLATE} --deployed deployed.yaml --state none.json {flags}"));
    for earlier in ["", "--deployed deployed.yaml"] {
        let plan = repo.json(&format!("plan {TEMPLATE} {earlier} {flags}"));
        assert_eq!(
            (actions(&plan), alarms(&plan)),
            (actions(&compared), alarms(&compared)),
            "with the state {earlier}"
        );
    }
    compared
}

#[track_caller]
fn update(deployed: &str, template: &str) -> Value {
    update_with("", &stack(deployed), &stack(template))
}

#[test]
fn a_new_logical_id_is_a_creation_that_collides_with_the_deletion() {
    let plan = update(&mapping("Old", ""), &mapping("New", ""));
    assert_eq!(actions(&plan), ["create New", "destroy Old"]);
    assert_eq!(alarms(&plan), ["error duplicate-esm New", "error offsets-lost New"]);
    assert!(text(&finding(&plan, "duplicate-esm")["help"]).contains("two deployments"));
}

#[test]
fn a_group_is_taken_until_its_mapping_is_deleted() {
    let reading = |id, topic| {
        mapping(id, &format!("Topics: [{topic}], AmazonManagedKafkaEventSourceConfig: {{ConsumerGroupId: g}}"))
    };
    assert_eq!(alarms(&update(&reading("Old", "a"), &reading("New", "b"))), ["error duplicate-consumer-group New"]);
}

#[test]
fn an_edit_that_never_reaches_lambda_is_a_warning_that_can_be_allowed() {
    let group = |id| format!("AmazonManagedKafkaEventSourceConfig: {{ConsumerGroupId: {id}}}");
    for (old, new) in [("Topics: [a]", "Topics: [b]"), (&group("a"), &group("b")), (&group("a"), "")] {
        let plan = update(&mapping("M", old), &mapping("M", new));
        assert_eq!(alarms(&plan), ["warning unsupported-change M"], "{new}");
        assert!(!actions(&plan).contains(&"replace M".to_owned()));
        let allowed =
            update_with("--allow unsupported-change:M", &stack(&mapping("M", old)), &stack(&mapping("M", new)));
        assert_eq!(alarms(&allowed), [""; 0]);
    }
}

#[test]
fn the_order_of_servers_replaces_a_mapping() {
    let on = |servers| {
        mapping(
            "M",
            &format!(
                "EventSourceArn: !Ref 'AWS::NoValue', SelfManagedEventSource: {{Endpoints: {{KafkaBootstrapServers: {servers}}}}}"
            ),
        )
    };
    let plan = update(&on("['a:9092', 'b:9092']"), &on("['b:9092', 'a:9092']"));
    assert_eq!(actions(&plan), ["replace M"]);
    assert!(alarms(&plan).contains(&"error duplicate-esm M".to_owned()));
}

#[test]
fn only_the_deployed_deletion_policy_keeps_a_topic() {
    let depot = cluster("depot", "");
    let removal = |attributes| update(&(depot.clone() + &msk_topic("T", attributes, "")), &depot);
    assert_eq!(alarms(&removal("UpdateReplacePolicy: Retain,")), ["error data-loss T"]);
    assert!(text(&finding(&removal(""), "data-loss")["help"]).contains("DeletionPolicy: Retain"));
    let retained = removal("DeletionPolicy: RetainExceptOnCreate,");
    assert_eq!((actions(&retained), alarms(&retained)), (vec!["forget T".to_owned()], vec![]));

    let renamed =
        update(&(depot.clone() + &msk_topic("T", "DeletionPolicy: Retain,", "")), &(depot + &msk_topic("U", "", "")));
    assert_eq!(alarms(&renamed), ["error duplicate U"]);
}

#[test]
fn only_the_replace_policy_keeps_a_replaced_topic() {
    let renaming = |attributes| {
        let old = cluster("depot", "") + &msk_topic("T", attributes, "");
        update(&old, &old.replace("parcels", "boxes"))
    };
    assert_eq!(alarms(&renaming("DeletionPolicy: Retain,")), ["error data-loss T"]);
    let retained = renaming("UpdateReplacePolicy: Retain,");
    assert_eq!(
        (actions(&retained), alarms(&retained)),
        (vec!["create T".to_owned(), "forget T (old)".to_owned()], vec![])
    );
}

#[test]
fn a_replaced_cluster_replaces_what_is_on_it_and_needs_a_new_name() {
    let users = msk_topic("T", "", "") + &mapping("M", "EventSourceArn: !Ref Depot");
    let old = cluster("depot", "") + &users;
    let plan = update(&old, &(cluster("depot2", "") + &users));
    assert_eq!(actions(&plan), ["replace Depot", "replace T", "replace M"]);
    assert_eq!(alarms(&plan), ["error data-loss T", "error offsets-lost M"]);

    let plan = update(&old, &(cluster("depot", "EncryptionInfo: {EncryptionInTransit: {InCluster: false}}") + &users));
    assert!(alarms(&plan).contains(&"error duplicate Depot".to_owned()), "{:?}", alarms(&plan));
}

#[test]
fn some_edits_need_a_deployment_each() {
    let old = cluster("depot", "") + &msk_topic("T", "", "");
    let new = cluster("depot", "EnhancedMonitoring: PER_BROKER").replace("m5.large", "m5.xlarge")
        + &msk_topic("T", "", "Configs: !Base64 'segment.ms=86400000'").replace("Count: 6", "Count: 9");
    let found = alarms(&update(&old, &new));
    assert!(["Depot", "T"].iter().all(|id| found.contains(&format!("warning unsupported-change {id}"))), "{found:?}");
}

#[test]
fn a_configuration_reaches_the_topics_only_through_its_newest_revision() {
    let using = |revision: &str, hours: u32| {
        resource(
            "Settings",
            "MSK::Configuration",
            "",
            &format!("Name: s, ServerProperties: 'log.retention.hours={hours}'"),
        ) + &cluster("depot", &format!("ConfigurationInfo: {{Arn: !Ref Settings, Revision: {revision}}}"))
            + &msk_topic("T", "", "")
    };
    let newest = "!GetAtt Settings.LatestRevision.Revision";
    assert!(alarms(&update(&using(newest, 72), &using(newest, 1))).contains(&"error data-loss T".to_owned()));
    assert_eq!(alarms(&update(&using("1", 72), &using("1", 1))), ["warning unsupported-change Depot"]);
}

#[test]
fn a_queue_is_lost_when_it_is_replaced() {
    let reading = |attributes, name| {
        resource("Q", "SQS::Queue", attributes, &format!("QueueName: {name}"))
            + &resource("M", "Lambda::EventSourceMapping", "", "FunctionName: f, EventSourceArn: !GetAtt Q.Arn")
    };
    let plan = update(&reading("", "a"), &reading("", "b"));
    assert_eq!((actions(&plan), alarms(&plan)), (vec!["replace M".to_owned()], vec!["error data-loss M".to_owned()]));
    assert_eq!(alarms(&update(&reading("", "a"), &reading("UpdateReplacePolicy: Retain,", "b"))), [""; 0]);
}

#[test]
fn a_named_queue_has_its_metrics_though_its_account_is_open() {
    let plan = |name: &str, flags: &str| {
        let queue = resource("Q", "SQS::Queue", "", &format!("QueueName: {name}"));
        let mapping = resource("M", "Lambda::EventSourceMapping", "", "FunctionName: f, EventSourceArn: !GetAtt Q.Arn");
        let repo = alone(&stack(&(queue + &mapping)));
        let times = ["2026-03-01T00:00:00Z", "2026-03-01T01:00:00Z"];
        let series =
            |label: String, value: u32| json!({ "Label": label, "Timestamps": times, "Values": [value, value] });
        let results = [
            series(format!("NumberOfMessagesSent {name}"), 50_000 * 3_600),
            series(format!("SentMessageSize {name}"), 1_000),
            series("Duration f".to_owned(), 1_000),
        ];
        repo.write("metrics.json", json!({ "MetricDataResults": results }).to_string());
        repo.ok("import metrics.json");
        repo.ok(&format!("plan {TEMPLATE} {flags}"))
    };
    plan("jobs", "").says("`BatchSize` of");
    plan("jobs", "--var AWS::Region=eu-west-1").says("`BatchSize` of");
    // Lambda would refuse a larger batch on this one.
    plan("jobs.fifo", "").says("on-demand SQS allows").never_says("`BatchSize` of");
}

#[test]
fn a_logical_id_keeps_its_type() {
    let depot = cluster("depot", "");
    let plan = update(&(depot.clone() + &mapping("X", "")), &(depot + &msk_topic("X", "", "")));
    assert!(alarms(&plan).contains(&"error unsupported-change X".to_owned()));
}

#[test]
fn stacks_share_a_state_and_a_recorded_cluster() {
    let repo = Repo::applied(&(msk(3, &format!(r#"name = "depot"; arn = "{DEPOT}""#)) + &topic("parcels", 4, "")));
    let arn = DEPOT.replace("eu-west-1:111122223333", "${AWS::Region}:${AWS::AccountId}");
    let properties =
        format!("FunctionName: !Ref F, EventSourceArn: !Sub '{arn}', ProvisionedPollerConfig: {{MaximumPollers: 9}}");
    repo.write("template.yaml", stack(&(resource("F", "Lambda::Function", "", "") + &mapping("M", &properties))));
    for root in ["east", "west"] {
        repo.ok(&format!("apply --auto-approve {TEMPLATE} --root {root}")).says("`MaximumPollers: 4` works");
    }
    assert_eq!(repo.read_json(STATE)["esms"]["west/M"]["ownership"]["stack"], "west");
    repo.ok(&format!("plan --detailed-exitcode {TEMPLATE} --root east"));
    repo.ok("plan --detailed-exitcode");
}

#[test]
fn a_mapping_is_judged_on_the_cluster_of_another_state() {
    let repo = Repo::with(&(msk(3, &format!(r#"name = "depot"; arn = "{DEPOT}""#)) + &topic("parcels", 4, "")));
    repo.ok("apply --auto-approve --state platform.json");
    let reading = |id| stack(&mapping(id, "ProvisionedPollerConfig: {MaximumPollers: 9}"));
    repo.write("template.yaml", reading("M"));
    let line = format!("plan {TEMPLATE} --with platform.json");
    assert_eq!(alarms(&repo.json(&line)), ["warning pollers-capped M"]);
    repo.write("deployed.yaml", reading("Old"));
    assert!(
        alarms(&repo.json(&format!("{line} --deployed deployed.yaml"))).contains(&"error duplicate-esm M".to_owned())
    );
}

#[test]
fn an_import_knows_a_function_by_the_name_that_cloudformation_made_up() {
    let repo = alone(&stack(
        &(resource("Shipping", "Lambda::Function", "", "") + &mapping("M", "FunctionName: !Ref Shipping")),
    ));
    repo.ok(&format!("apply --auto-approve {TEMPLATE}"));
    let listed = json!({"EventSourceMappings": [{
        "UUID": "0a1b2c3d-0000-4000-8000-000000000001", "EventSourceArn": DEPOT, "Topics": ["parcels"], "State": "Enabled",
        "FunctionArn": "arn:aws:lambda:eu-west-1:111122223333:function:depot-Shipping-AbCdEf123456", "StartingPosition": "LATEST",
    }]});
    repo.write("esms.json", listed.to_string());
    repo.ok("import esms.json");
    assert_eq!(repo.json("show")["esms"].as_object().unwrap().len(), 1);
    assert_eq!(actions(&repo.json(&format!("plan {TEMPLATE}"))), [""; 0]);
}

#[test]
fn an_import_knows_a_mapping_whose_source_the_template_leaves_open() {
    let of_queue = |id: &str, more: &str| {
        let reading = format!("FunctionName: jobs, EventSourceArn: !GetAtt {id}.Arn");
        resource(id, "SQS::Queue", "", more) + &resource(&format!("On{id}"), "Lambda::EventSourceMapping", "", &reading)
    };
    let resources = mapping("OpenCluster", "EventSourceArn: !Ref Open")
        + &mapping("OpenTopic", "FunctionName: audit, Topics: [!Ref Open]")
        + &of_queue("Fast", "")
        + &of_queue("Slow", "")
        + &of_queue("Named", "QueueName: urgent");
    let repo = alone(&format!("Parameters: {{Open: {{Type: String}}}}\n{}", stack(&resources)));
    repo.ok(&format!("apply --auto-approve {TEMPLATE}"));

    let queue = |name| format!("arn:aws:sqs:eu-west-1:111122223333:{name}");
    let deployed = [
        ("OpenCluster", "shipping", DEPOT.replace("depot", "yard")),
        ("OpenTopic", "audit", DEPOT.to_owned()),
        ("OnSlow", "jobs", queue("depot-Slow-AbCdEf123456")),
        ("OnFast", "jobs", queue("depot-Fast-GhIjKl123456")),
        ("OnNamed", "jobs", queue("urgent")),
        ("esm.jobs", "jobs", queue("of-someone-else")),
    ];
    let uuid = |number: usize| format!("0a1b2c3d-0000-4000-8000-00000000000{number}");
    let listed = deployed.iter().enumerate().map(|(number, (_, function, source))| {
        let function = format!("arn:aws:lambda:eu-west-1:111122223333:function:{function}");
        let mut listed =
            json!({ "UUID": uuid(number), "EventSourceArn": source, "FunctionArn": function, "State": "Enabled" });
        if source.contains(":kafka:") {
            (listed["Topics"], listed["StartingPosition"]) = (json!(["parcels"]), json!("LATEST"));
        }
        listed
    });
    repo.write("esms.json", json!({ "EventSourceMappings": listed.collect::<Vec<_>>() }).to_string());
    assert_eq!(repo.json("import --observe esms.json")["added"], json!(["esm.jobs"]));
    for (number, (address, ..)) in deployed.iter().enumerate() {
        assert_eq!(repo.read_json(STATE)["esms"][address]["settings"]["uuid"], uuid(number), "{address}");
    }
    repo.ok("import --detailed-exitcode esms.json");
    assert_eq!(actions(&repo.json(&format!("plan {TEMPLATE}"))), [""; 0]);
}

#[test]
fn another_stacks_records_are_never_dropped_unasked() {
    let repo = alone(&stack(&mapping("Theirs", "")));
    repo.ok(&format!("apply --auto-approve {TEMPLATE}"));
    repo.write("template.yaml", stack(&mapping("Ours", "FunctionName: other")));
    let line = format!("apply --auto-approve {TEMPLATE} --deployed template.yaml");
    repo.fails(&line).says("error: root-conflict");
    repo.ok(&format!("{line} --root ours"));
    assert_eq!(repo.json("show")["esms"].as_object().unwrap().len(), 2);
}

#[test]
fn the_base_is_the_earlier_side() {
    let repo = alone(&stack(&mapping("M", "BatchSize: 50")));
    for line in ["init -q -b main", "add .", "commit -qm first", "switch -qc edit"] {
        repo.git(line).exits(0);
    }
    repo.write("template.yaml", stack(&mapping("M", "BatchSize: 60")));
    assert_eq!(actions(&repo.json(&format!("plan {TEMPLATE} --base main"))), ["update M"]);

    repo.write("new.yaml", stack(&mapping("M", "")));
    assert_eq!(actions(&repo.json("plan --cloudformation new.yaml --base main")), ["create M"]);
    // The base's copy of an ignored file would be the branch's own.
    repo.write(".gitignore", "new.yaml");
    let plan = repo.json("plan --cloudformation new.yaml --base main");
    assert_eq!(
        (actions(&plan), alarms(&plan)),
        (vec!["create M".to_owned()], vec!["warning invalid-input -".to_owned()])
    );
}

#[test]
fn a_saved_plan_keeps_the_templates_words() {
    let repo = alone(&stack(&(cluster("depot", "") + &msk_topic("T", "", "") + &mapping("M", "BatchSize: 50"))));
    let planned = repo.ok(&format!("plan {TEMPLATE} --out saved.plan")).says("BatchSize 50").out;
    let shown = repo.ok("show saved.plan").out;
    assert_eq!(shown.lines().take(20).collect::<Vec<_>>(), planned.lines().take(20).collect::<Vec<_>>());
    repo.ok("apply saved.plan");
    repo.ok(&format!("plan --detailed-exitcode {TEMPLATE}"));
    for command in ["report", "advise"] {
        repo.ok(&format!("{command} {TEMPLATE}"));
    }
}
