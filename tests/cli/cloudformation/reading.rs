//! Files: SAM, nested templates, what isn't read, and what is no template.

use serde_json::json;

use super::*;

const SAM: &str = "Transform: AWS::Serverless-2016-10-31\n";

#[test]
fn sam_and_what_it_becomes_are_one_stack() {
    // The second is what SAM's translator made of the first.
    let repo = Repo::copy_of("tests/fixtures/cloudformation/sam");
    for [template, deployed] in [["template.yaml", "processed.json"], ["processed.json", "template.yaml"]] {
        let plan = repo.json(&format!("plan --cloudformation {template} --deployed {deployed}"));
        assert_eq!((actions(&plan), alarms(&plan)), (vec![], vec![]));
        assert_eq!(plan["esms"].as_object().unwrap().len(), 3);
    }
}

#[test]
fn only_an_alias_that_follows_its_function_has_its_timeout() {
    let through = |version: &str| {
        let resources = resource("F", "Lambda::Function", "", "Timeout: 60")
            + &resource("Q", "SQS::Queue", "", "")
            + &resource(
                "A",
                "Lambda::Alias",
                "",
                &format!("FunctionName: !Ref F, Name: live, FunctionVersion: {version}"),
            )
            + &resource("M", "Lambda::EventSourceMapping", "", "FunctionName: !Ref A, EventSourceArn: !GetAtt Q.Arn");
        alarms(&alone(&stack(&resources)).json(&format!("plan {TEMPLATE}")))
    };
    assert_eq!(through("$LATEST"), ["error visibility-timeout M"]);
    assert_eq!(through("3"), [""; 0]);
}

#[test]
fn a_nested_template_takes_parameters_and_gives_outputs() {
    let nested = |location| {
        resource("Inner", "CloudFormation::Stack", "", &format!("TemplateURL: {location}, Parameters: {{Size: 0}}"))
    };
    let outer = |location| stack(&(nested(location) + &mapping("M", "Topics: [!GetAtt Inner.Outputs.Topic]")));
    let repo = alone(&outer("parts/inner.yaml"));
    let sections = "Parameters: {Size: {Type: Number}}\nOutputs: {Topic: {Value: boxes}}\n";
    repo.write("parts/inner.yaml", format!("{sections}{}", stack(&mapping("M", "BatchSize: !Ref Size"))));
    let plan = repo.json(&format!("plan {TEMPLATE}"));
    assert_eq!(alarms(&plan), ["error invalid-value Inner.M"]);
    assert_eq!(
        (&finding(&plan, "invalid-value")["file"], &plan["esms"]["M"]["after"]["topic"]),
        (&json!("parts/inner.yaml"), &json!("boxes"))
    );

    // A template that isn't here is neither new nor gone.
    repo.write("packaged.yaml", outer("'https://example.com/inner.yaml'"));
    for [template, deployed] in [["template.yaml", "packaged.yaml"], ["packaged.yaml", "template.yaml"]] {
        let plan = repo.json(&format!("plan --cloudformation {template} --deployed {deployed}"));
        assert!(
            actions(&plan).iter().all(|action| !action.contains("Inner"))
                && plan["not_checked"].to_string().contains("nested stack")
        );
    }
    repo.write("parts/inner.yaml", stack(&nested("../template.yaml")));
    repo.fails(&format!("plan {TEMPLATE}")).says("is nested in itself");
}

#[test]
fn what_is_not_read_is_counted() {
    let resources =
        resource("Role", "IAM::Role", "", "") + &mapping("Stream", "EventSourceArn: 'arn:aws:kinesis:r:1:stream/s'");
    let repo = alone(&format!("Transform: [Count]\n{}", stack(&resources)));
    repo.ok(&format!("plan {TEMPLATE} --verbose"))
        .says("1 resource of a type")
        .says("1 mapping of a source other")
        .says("all the rest: Count");
}

#[test]
fn a_template_is_read_however_it_was_saved() {
    let yaml = format!("Description: café 🚚\n{}", stack(&mapping("M", "BatchSize: 0")));
    let anchored = format!("Metadata: {{Usual: &usual {{BatchSize: 0}}}}\n{}", stack(&mapping("M", "<<: *usual")));
    let utf16: Vec<u8> =
        format!("\u{feff}{}", yaml.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let properties = json!({"FunctionName": "f", "EventSourceArn": DEPOT, "Topics": ["t"], "StartingPosition": "LATEST", "BatchSize": 0});
    let object = json!({"Description": "TRUCK", "Resources": {"M": {"Type": "AWS::Lambda::EventSourceMapping", "Properties": properties}}});
    let escaped = format!("{object:#}").replace("TRUCK", r"\ud83d\ude9a").replace("  ", "\t");
    let wrapped =
        [json!({"TemplateBody": yaml}), json!({"TemplateBody": object})].map(|it| it.to_string().into_bytes());
    for bytes in [yaml.into_bytes(), anchored.into_bytes(), utf16, escaped.into_bytes()].into_iter().chain(wrapped) {
        let repo = Repo::empty();
        repo.write("template.yaml", bytes);
        repo.fails(&format!("plan {TEMPLATE}")).says("`BatchSize` is 0");
    }
}

#[test]
fn what_is_no_template_is_refused_with_its_cause() {
    let laughs: String =
        (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9))).collect();
    let doubling: String = (1..40)
        .map(|level| {
            resource(
                &format!("F{level}"),
                "Lambda::Function",
                "",
                &format!("FunctionName: !Sub '${{F{0}}}${{F{0}}}'", level - 1),
            )
        })
        .collect();
    for (content, words) in [
        (String::new(), "it has no `Resources`"),
        ("service: shipping\n".to_owned(), "run `serverless package`"),
        (stack("  M: {Properties: {}}\n"), "has no `Type`"),
        (stack(&mapping("M", "").repeat(2)), "on line 3, the key \"M\" is written again"),
        (stack(&resource("F", "Serverless::Function", "", "")), SAM.trim()),
        (stack(&mapping("my-mapping", "")), "only letters and digits"),
        (format!("a: {}{}", "[".repeat(70), "]".repeat(70)), "nests more than 60 deep"),
        (format!("{}{}", "[".repeat(5_000), "]".repeat(5_000)), "nests more than 60 deep"),
        (format!("a0: &a0 x\n{laughs}"), "with aliases counted as copies"),
        (stack(&doubling), "steps to evaluate"),
        (
            format!("Conditions: {{C: !Not [!Condition C]}}\n{}", stack(&with(mapping("M", ""), "Condition: C"))),
            "depends on itself",
        ),
    ] {
        alone(&content).fails(&format!("plan {TEMPLATE}")).says(words);
    }
}
