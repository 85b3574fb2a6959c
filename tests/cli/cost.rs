//! The providers' worked examples of prices.

use crate::support::*;

#[test]
fn eighteen_dcu_on_google() {
    let cost = &Repo::empty().plan(&google(18, ""))["cost"]["after"];
    assert_eq!((cost["dcu"].to_string(), cost["compute_monthly"].to_string()), ("18".into(), "1182.6".into()));
}

#[test]
fn ten_mappings_apart_and_in_a_group() {
    let cost = &Repo::copy_of("examples/poller-group").json("plan")["cost"];
    assert_eq!(["before", "after"].map(|side| cost[side]["epu_monthly"].to_string()), ["1332", "133.2"]);
}

#[test]
fn the_pricing_block_overrides_a_list_price() {
    let cost = &Repo::empty().plan(&(google(18, "") + &block("pricing", "dcu_hour = 0.1; hours_per_month = 100")))["cost"]
        ["after"];
    assert_eq!(cost["compute_monthly"], 180);
}
