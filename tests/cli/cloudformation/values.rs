//! Parameters, conditions and functions, and the values that can't be known or must not be shown.

use super::*;

const SECTIONS: &str = "\
Transform: AWS::LanguageExtensions
Parameters:
  Stage: {Type: String, Default: test, AllowedValues: [test, live]}
  Names: {Type: CommaDelimitedList, Default: 'a, b'}
  Open: {Type: String}
  Stored: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /size}
Mappings:
  Sizes: {test: {Batch: 7, Same: x}, live: {Batch: 0, Same: x}}
Conditions:
  Live: !Equals [!Ref Stage, live]
  Maybe: !Equals [!Ref Open, 'yes']
  Otherwise: !Not [!Condition Maybe]
  Either: !Or [!Condition Maybe, !Not [!Condition Live]]
  Both: !And [!Condition Maybe, !Condition Live]
";

fn template(resources: &str) -> String {
    format!("{SECTIONS}{}", stack(resources))
}

fn plan_of(resources: &str, flags: &str) -> Value {
    alone(&template(resources)).json(&format!("plan {TEMPLATE} {flags}"))
}

#[test]
fn each_function_gives_its_value() {
    for (expression, expected) in [
        ("!Ref Stage", "test"),
        ("{Ref: Stage}", "test"),
        ("!Sub '${Stage}-${AWS::Partition}-${AWS::Region}'", "test-aws-cn-cn-north-1"),
        ("!Sub ['${A}-${Stage}', {A: !Select [1, !Ref Names]}]", "b-test"),
        ("!Join ['-', !Split [',', 'x,y']]", "x-y"),
        ("!Join ['-', [x, !Ref 'AWS::NoValue', {'Fn::Length': !Ref Names}]]", "x-2"),
        ("!FindInMap [Sizes, !Ref Stage, Batch]", "7"),
        ("!FindInMap [Sizes, other, Batch, {DefaultValue: z}]", "z"),
        ("!FindInMap [Sizes, !Ref Open, Same]", "x"),
        ("!If [Either, a, b]", "a"),
        ("!If [Both, a, b]", "b"),
        ("!If [Maybe, a, a]", "a"),
        ("!Base64 abc", "YWJj"),
        ("!Sub 'x-${Open}'", "x-${Open}"),
        ("!Ref Stored", "${ssm:/size}"),
        ("!Join ['', ['{{resolve:ssm:/', !Ref Stage, '}}']]", "${ssm:/test}"),
        ("!ImportValue topic", "${import topic}"),
    ] {
        let plan = plan_of(&mapping("M", &format!("Topics: [{expression}]")), "--var AWS::Region=cn-north-1");
        assert_eq!((text(&plan["esms"]["M"]["after"]["topic"]), alarms(&plan)), (expected, vec![]), "{expression}");
    }
}

#[test]
fn a_loop_is_written_out() {
    let body = mapping("'On${Name}'", "Topics: [!Sub 'from-${Name}'], FunctionName: !Ref Name");
    let plan = plan_of(&format!("  Fn::ForEach::Topics:\n  - Name\n  - !Ref Names\n  -{}", &body[1..]), "");
    assert_eq!(actions(&plan), ["create Ona", "create Onb"]);
    assert_eq!(plan["esms"]["Onb"]["after"]["topic"], "from-b");
}

#[test]
fn a_maximum_that_isnt_known_is_never_shown_as_its_fallback() {
    let pollers = "ProvisionedPollerConfig: {MinimumPollers: 2, MaximumPollers: !Ref Open, PollerGroupName: g}";
    let repo = alone(&template(&mapping("M", pollers)));
    let after = &repo.json(&format!("plan {TEMPLATE}"))["esms"]["M"]["after"];
    assert!(after["min_pollers"] == 2 && after["max_pollers"].is_null() && after["usable_max_pollers"].is_null());
    let run = repo
        .ok(&format!("plan {TEMPLATE}"))
        .says("MaximumPollers ${Open}")
        .says("pollers 2..unknown")
        .says("scale to isn't known");
    assert!(!run.out.contains("2..2") && !run.out.contains("usable max"), "{}", run.out);

    repo.write("template.yaml", template(&mapping("M", &pollers.replace("!Ref Open", "2"))));
    repo.ok(&format!("plan {TEMPLATE}")).says("pollers 2..2 usable max 2").never_says("2..unknown");
}

#[test]
fn what_fails_the_stack_is_an_error() {
    for (properties, code) in [
        ("BatchSize: !Ref Stge", "unknown-reference"),
        ("BatchSize: !If [Lve, 1, 2]", "unknown-reference"),
        ("BatchSize: !FindInMap [Sizes, test, Other]", "unknown-reference"),
        ("BatchSize: !Select [2, !Ref Names]", "invalid-expression"),
        ("BatchSize: many", "invalid-value"),
        ("BatchSise: 5", "unknown-attribute"),
        ("ProvisionedPollerConfig: {MaximumPoller: 5}", "unknown-attribute"),
        ("Topics: [a, b]", "invalid-value"),
        ("Topics: a", "invalid-value"),
        ("ParallelizationFactor: 2", "invalid-value"),
        ("StartingPosition: latest", "invalid-value"),
        ("FunctionName: !Ref 'AWS::NoValue'", "missing-attribute"),
    ] {
        assert_eq!(alarms(&plan_of(&mapping("M", properties), "")), [format!("error {code} M")], "{properties}");
    }
    assert_eq!(errors(&plan_of(&mapping("M", ""), "--var Stage=prod")), ["error invalid-value"]);
    assert_eq!(
        finding(&plan_of(&mapping("M", ""), "--var Stge=live"), "unknown-reference")["help"],
        "did you mean `Stage`?"
    );
}

#[test]
fn an_unknown_value_equals_itself_and_no_other() {
    let open = |id, name| {
        mapping(id, &format!("EventSourceArn: !ImportValue {name}, BatchSize: !Ref Stored, Topics: [!Ref Open]"))
    };
    let both = template(&(open("A", "east") + &open("B", "west")));
    let plan = update_with("", &both, &both);
    assert_eq!((actions(&plan), alarms(&plan)), (vec![], vec![]));
    assert_eq!(actions(&update_with("", &both, &both.replace("!Ref Stored", "!Ref Open"))), ["update A", "update B"]);
    assert_eq!(alarms(&plan_of(&(open("A", "east") + &open("B", "east")), "")), ["error duplicate-esm B"]);
}

#[test]
fn what_may_not_happen_is_no_error() {
    let alternatives = with(mapping("A", ""), "Condition: Maybe") + &with(mapping("B", ""), "Condition: Otherwise");
    assert_eq!(alarms(&plan_of(&alternatives, "")), ["warning duplicate-esm B"]);
    assert_eq!(actions(&plan_of(&alternatives, "--var Open=yes")), ["create A"]);

    let plan = update_with("", &template(&mapping("M", "")), &template(&mapping("M", "EventSourceArn: !Ref Open")));
    assert_eq!((text(&plan["verdict"]), errors(&plan)), ("risky", vec![]));
}

#[test]
fn a_finding_says_when_it_rests_on_a_default() {
    let resources = mapping("M", "BatchSize: !FindInMap [Sizes, !Ref Stage, Batch], MaximumBatchingWindowInSeconds: 1");
    let repo = alone(&template(&resources).replace("Default: test", "Default: live"));
    repo.fails(&format!("plan {TEMPLATE}")).says("rests on the default of the parameter Stage");
    repo.fails(&format!("plan {TEMPLATE} --var Stage=live")).never_says("rests on the default");
}

#[test]
fn a_new_default_changes_nothing_by_itself() {
    let old = template(&mapping("M", "BatchSize: !If [Live, 500, 200]"));
    let new = old.replace("Default: test", "Default: live");
    assert_eq!(alarms(&update_with("", &old, &new)), ["warning unsupported-change M"]);
    assert_eq!(alarms(&update_with("--var Stage=live", &old, &new)), [""; 0]);
}

#[test]
fn every_kind_of_parameter_file_sets_parameters() {
    let repo = alone(&template(&mapping("M", "Topics: [!Ref Open]")));
    for (name, content) in [
        (
            "cli.json",
            r#"[{"ParameterKey": "Open", "ParameterValue": "given"}, {"ParameterKey": "Other", "UsePreviousValue": true}]"#,
        ),
        ("pairs.json", r#"["Open=given"]"#),
        ("pipeline.json", r#"{"Parameters": {"Open": "given"}, "Tags": {}}"#),
        ("described.json", r#"{"Stacks": [{"Parameters": [{"ParameterKey": "Open", "ParameterValue": "given"}]}]}"#),
        ("sync.yaml", "template-file-path: t.yaml\nparameters:\n  Open: given\n"),
        ("live.tfvars", "Open = \"given\"\n"),
    ] {
        repo.write(name, content);
        assert_eq!(
            repo.json(&format!("plan {TEMPLATE} --var-file {name}"))["esms"]["M"]["after"]["topic"],
            "given",
            "{name}"
        );
    }
}

#[test]
fn a_secret_reaches_no_output_and_no_state() {
    let properties = "Topics: [!Ref Token], ProvisionedPollerConfig: {MaximumPollers: 2}, Novelty: !Base64 {Ref: Token}, \
                      SourceAccessConfigurations: [{Type: SASL_SCRAM_512_AUTH, URI: '{{resolve:secretsmanager:hunter2}}'}]";
    // On one line, so that any snippet has it all.
    let parameters = "Parameters: {Token: {Type: String, NoEcho: true, Default: hunter2}}";
    let repo = alone(&format!("--- {{{parameters}, Resources: {{{}}}}}", mapping("M", properties).trim()));
    for flags in ["", "--var Token=hunter2"] {
        for command in [
            "plan --verbose",
            "plan --format json",
            "plan --format markdown",
            "plan --out saved.plan",
            "apply --auto-approve",
        ] {
            repo.ok(&format!("{command} {TEMPLATE} {flags}")).says("know the property").never_says("hunter2");
        }
        assert!(
            repo.read(STATE).contains("${Token}") && !(repo.read(STATE) + &repo.read("saved.plan")).contains("hunter2")
        );
    }
}
