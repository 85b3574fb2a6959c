//! A key of a data file that nothing reads.

use crate::support::*;

fn notes(yaml: &str, partitions: &str) -> Vec<String> {
    let settings = format!(
        r#"for_each = yamldecode(file("topics.yaml")); name = each.key; cluster = cluster.c; partitions = {partitions}"#
    );
    let repo = Repo::with(&(google(3, "") + &block(r#"topic "all""#, &settings)));
    repo.write("topics.yaml", yaml);
    let plan = repo.ok("plan --format json").json();
    let notes = items(&plan["diagnostics"]).iter().filter(|it| it["code"] == "unknown-attribute");
    notes
        .map(|it| format!("{} {}:{} {}", text(&it["severity"]), text(&it["file"]), it["line"], text(&it["help"])))
        .collect()
}

#[test]
fn a_key_that_is_close_to_one_that_was_asked_for_is_noted_on_its_line() {
    for expression in [
        "try(each.value.partitions, 1)",
        r#"try(each.value["partitions"], 1)"#,
        r#"lookup(each.value, "partitions", 1)"#,
        "merge({ partitions = 1 }, each.value).partitions",
    ] {
        for typo in ["partitons", "Partitions", "partition"] {
            let yaml = format!("a:\n  partitions: 2\nb:\n  comment: text\n  {typo}: 12\n");
            assert_eq!(
                notes(&yaml, expression),
                ["note topics.yaml:5 did you mean `partitions`?"],
                "{expression} {typo}"
            );
        }
    }
}

#[test]
fn a_key_that_is_read_or_is_unlike_any_is_not() {
    let yaml = "a:\n  partition: 2\n  tier2: x\n  comment: text\n";
    assert_eq!(notes(yaml, "try(each.value.tier1, each.value.partitions, each.value.partition)"), [""; 0]);
}
