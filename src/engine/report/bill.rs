//! The monthly cost by kind, and by owner.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::document::Bill;
use crate::engine::plan::Plan;
use crate::model::Index;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, declared_or_measured};
use crate::vocabulary::message::message;
use crate::vocabulary::order::IntoMap;

pub fn split(plan: &Plan, index: &Index, caveats: &mut Caveats) -> Bill {
    let mut with_free_riders = Vec::new();
    for address in index.estate.clusters.keys() {
        let has_price = plan.cost.resources.get(address.as_str()).is_some_and(|line| line.after.is_some());
        let topics = index.topics_on(address);
        let with_traffic = topics.iter().filter(|(at, topic)| index.traffic(at, &topic.spec.traffic).is_some()).count();
        if has_price && 0 < with_traffic && with_traffic < topics.len() {
            with_free_riders.push(address);
        }
    }
    caveats.assumed.add(
        message!("Topics without {} pay for none of the compute", declared_or_measured(Attr::Traffic)),
        with_free_riders,
    );

    let totals = plan.cost.after.clone().unwrap_or_default();
    let monthly = cents(totals.monthly);
    let storage = cents(totals.storage_monthly);
    let transfer = cents(totals.transfer_monthly);
    let pollers = cents(totals.epu_monthly);
    Bill {
        monthly,
        // The remainder, so that the rounded parts still add up.
        compute: cents(monthly - storage - transfer - pollers),
        storage,
        transfer,
        pollers,
        by_owner: by_owner(plan, monthly),
        prices: plan.cost.prices.clone(),
        left_out: plan.cost.left_out.clone(),
    }
}

/// In whole cents. The owner who pays most takes up the rounding, so that they add up to `total`.
fn by_owner(plan: &Plan, total: Decimal) -> BTreeMap<String, Decimal> {
    let mut charges: BTreeMap<String, Decimal> =
        plan.cost.by_owner.iter().filter_map(|(owner, it)| Some((owner.clone(), cents(it.after?)))).into_map();
    let rounding = total - charges.values().sum::<Decimal>();
    if let Some(largest) = charges.values_mut().max() {
        *largest = cents(*largest + rounding);
    }
    charges
}

fn cents(dollars: Decimal) -> Decimal {
    dollars.round_dp(2).normalize()
}
