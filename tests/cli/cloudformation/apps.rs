//! The CDK's folders. The fixture has a stage, an export and a nested stack.

use super::*;

const OF_QUEUE: &str = "Live/Shipping/WorkerSqsEventSourceLiveQueuesLabels";
const OF_KAFKA: &str = "WorkerParcels716D6796";

fn app() -> Repo {
    Repo::copy_of("tests/fixtures/cloudformation/app")
}

#[test]
fn a_finding_names_its_construct_and_its_line() {
    let repo = app();
    let compared = repo.json("plan --cloudformation cdk.out --deployed deployed");
    let timeout = finding(&compared, "visibility-timeout");
    assert!(text(&timeout["address"]).starts_with(OF_QUEUE));
    assert!(text(&timeout["help"]).contains("/Resource (app.js:25)"), "{timeout}");
    let collision = finding(&compared, "duplicate-esm");
    assert!(
        text(&collision["address"]).ends_with(OF_KAFKA) && text(&collision["file"]).ends_with(".nested.template.json")
    );
    assert!(
        text(&collision["help"]).contains("Live/Shipping/Tracking/Worker/Parcels/Resource (app.js:27)"),
        "{collision}"
    );
    assert!(!compared.to_string().contains("/build/"));

    repo.ok("apply --auto-approve --cloudformation deployed");
    repo.ok("plan --detailed-exitcode --cloudformation deployed");
    let plan = repo.json("plan --cloudformation cdk.out");
    assert_eq!((actions(&plan), alarms(&plan)), (actions(&compared), alarms(&compared)));
}

#[test]
fn one_deployed_template_is_compared_with_its_own_stack() {
    let line = "plan --cloudformation cdk.out --deployed deployed/assembly-Live/LiveShippingA2C27482.template.json";
    let whole = app().json("plan --cloudformation cdk.out --deployed deployed");
    for root in ["", "--root Live/Shipping", "--root Live-Shipping"] {
        let plan = app().json(&format!("{line} {root}"));
        assert_eq!((actions(&plan), alarms(&plan)), (actions(&whole), alarms(&whole)));
        assert!(plan["not_checked"].to_string().contains("1 other stack of the app: Live/Queues"));
    }
    app().fails(&format!("{line} --root Other")).says("--root: Live/Queues, Live/Shipping");
}

#[test]
fn a_stack_that_leaves_the_app_is_not_deleted() {
    let repo = app();
    let mut manifest = repo.read_json("cdk.out/assembly-Live/manifest.json");
    manifest["artifacts"].as_object_mut().unwrap().remove("LiveShippingA2C27482").unwrap();
    repo.write("cdk.out/assembly-Live/manifest.json", manifest.to_string());
    let line = "plan --cloudformation cdk.out --deployed deployed";
    assert_eq!(actions(&repo.json(line)), [""; 0]);
    repo.ok(line).says("Live/Shipping has left the app");
}

#[test]
fn a_mapping_that_moves_to_another_stack_needs_an_order() {
    let repo = Repo::empty();
    let artifact = |name| serde_json::json!({"type": "aws:cloudformation:stack", "properties": {"templateFile": name}});
    let manifest = serde_json::json!({"artifacts": {"A": artifact("A.yaml"), "B": artifact("B.yaml")}});
    for (folder, [with_it, without]) in [("old", ["A", "B"]), ("new", ["B", "A"])] {
        repo.write(&format!("{folder}/manifest.json"), manifest.to_string());
        repo.write(&format!("{folder}/{with_it}.yaml"), stack(&mapping("M", "")));
        repo.write(&format!("{folder}/{without}.yaml"), "Resources: {}");
    }
    let found = alarms(&repo.json("plan --cloudformation new --deployed old"));
    assert!(found.contains(&"warning duplicate-esm B/M".to_owned()), "{found:?}");
}
