//! A resource gets one fix, however many of its findings have a value to suggest.

use serde_json::json;

use super::*;

fn suggestions(plan: &Value) -> Vec<&Value> {
    let mut all: Vec<_> = items(&plan["diagnostics"]).iter().map(|found| &found["suggestion"]).collect();
    all.retain(|suggestion| suggestion.is_object());
    all.dedup();
    all
}

fn help<'a>(plan: &'a Value, code: &str) -> &'a str {
    text(&finding(plan, code)["help"])
}

fn producing(mb: u32) -> String {
    topic("t", 36, &format!(r#"traffic {{ produce = "{mb}MB/s" }}"#))
}

#[test]
fn the_least_size_says_what_it_leaves_and_what_clears_that() {
    let estate = |vcpu| google(vcpu, "") + &topic("t", 30, "");
    let repo = Repo::applied(&estate(45));
    let plan = repo.plan(&estate(48));
    assert_eq!(findings(&plan), ["error upscale-shrinks-brokers"]);
    assert_eq!(
        help(&plan, "upscale-shrinks-brokers"),
        "`vcpu = 54` with `memory = \"216GiB\"` works, but leaves the zones with unequal numbers of brokers. \
         `vcpu = 81` clears that too; or accept smaller brokers with `allow_broker_downscale = true`"
    );
    assert_eq!(findings(&repo.plan(&estate(54))), ["warning zone-skew"]);
    assert_eq!(findings(&repo.plan(&estate(81))), NONE);
}

#[test]
fn a_refusal_that_is_allowed_takes_nothing_from_the_warning() {
    let repo = Repo::applied(&(google(45, "") + &topic("t", 30, "")));
    let plan = repo.plan(&(google(48, r#"lifecycle { allow = ["upscale-shrinks-brokers"] }"#) + &topic("t", 30, "")));
    assert_eq!(finding(&plan, "zone-skew")["suggestion"], json!({ "vcpu": 81 }));
}

#[test]
fn an_overload_is_named_only_if_the_accepted_size_leaves_it() {
    let light = Repo::empty().plan(&(google(2, "") + &producing(9)));
    assert_eq!(findings(&light), ["error vcpu-too-low"]);
    assert_eq!(help(&light, "vcpu-too-low"), "`vcpu = 3` works");

    let heavy = Repo::empty().plan(&(google(2, "") + &producing(40)));
    assert_eq!(suggestions(&heavy), [&json!({ "vcpu": 3 })]);
    assert!(help(&heavy, "vcpu-too-low").ends_with("peak traffic. `vcpu = 15` clears that too"), "{heavy:#}");
    assert_eq!(findings_of(&(google(15, "") + &producing(40))), NONE);
}

#[test]
fn two_warnings_agree_on_a_size() {
    let repo = Repo::applied(&(google(45, "") + &producing(10)));
    let plan = repo.plan(&(google(60, "") + &producing(400)));
    assert_eq!(findings(&plan), ["warning cluster-overloaded", "warning zone-skew"]);
    let [fix] = suggestions(&plan)[..] else { panic!("{:#}", plan["diagnostics"]) };
    assert_eq!(findings(&repo.plan(&(google(number(&fix["vcpu"]) as u32, "") + &producing(400)))), NONE);
}

#[test]
fn several_refusals_share_the_values_that_clear_them_all() {
    let repo = Repo::applied(&google(45, r#"disk_per_broker = "1500GiB""#));
    let plan = repo.plan(&google(48, r#"disk_per_broker = "1000.5GiB""#));
    assert_eq!(errors(&plan).len(), 4);
    assert_eq!(suggestions(&plan), [&json!({ "vcpu": 54, "memory_gib": 216, "disk_gib": 1_500 })]);
}

#[test]
fn a_disk_that_cannot_shrink_may_also_be_too_full() {
    let estate = |gib: u32, mb| msk(3, &format!(r#"disk_per_broker = "{gib}GiB""#)) + &producing(mb);
    let repo = Repo::applied(&estate(1_000, 1));
    assert!(help(&repo.plan(&estate(600, 1)), "disk-shrinks").starts_with("`disk_per_broker = \"1000GiB\"` works; or"));
    let plan = repo.plan(&estate(600, 2));
    assert_eq!(findings(&plan), ["error disk-shrinks", "error disk-full"]);
    assert!(help(&plan, "disk-shrinks").starts_with("`disk_per_broker = \"1460GiB\"` works"), "{plan:#}");
}

#[test]
fn pollers_past_the_range_are_also_past_the_partitions() {
    let plan =
        Repo::empty().plan(&(msk(3, "") + &topic("t", 12, "") + &esm("e", "provisioned { max_pollers = 5000 }")));
    assert_eq!(findings(&plan), ["error pollers-range"]);
    assert_eq!(
        help(&plan, "pollers-range"),
        "`max_pollers = 2000` works, but leaves more pollers than partitions. `max_pollers = 12` clears that too"
    );
}
