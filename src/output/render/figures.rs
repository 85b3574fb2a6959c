//! Numbers, money and values as a plan writes them.

use std::fmt::Display;

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

use crate::engine::plan::{EsmSnapshot, Mode, Sides};
use crate::model::{Action, Data, Text};
use crate::vocabulary::diagnostic::estimates::rough;
use crate::vocabulary::phrases::{clipped, grouped, joined};
use crate::vocabulary::units::spoken;

const LONGEST_VALUE: usize = 240;

/// `$1,183`. It has cents only where the amount is small enough for them to matter.
pub fn money(dollars: Decimal) -> String {
    let has_cents = dollars.abs() < Decimal::TEN && !dollars.is_zero();
    let places = if has_cents { 2 } else { 0 };
    let amount = dollars.abs().round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero);
    let sign = if dollars < Decimal::ZERO { "-" } else { "" };
    format!("{sign}${}", grouped(format!("{amount:.0$}", places as usize)))
}

/// `~$2,480`, for a sentence. A table has `money`, so that its lines add up.
pub fn about_money(dollars: Decimal) -> String {
    const DIGITS: u32 = 3;
    format!("~{}", money(dollars.round_sf(DIGITS).unwrap_or(dollars)))
}

/// `+$2,481`.
pub fn money_change(dollars: Decimal) -> String {
    let sign = if dollars < Decimal::ZERO { "" } else { "+" };
    format!("{sign}{}", money(dollars))
}

/// After minus before. A missing side counts as zero.
pub fn difference(sides: &Sides<Decimal>) -> Decimal {
    sides.after.unwrap_or_default() - sides.before.unwrap_or_default()
}

pub fn rounded(number: Decimal) -> String {
    grouped(number.round_dp(2).normalize())
}

/// For an estimate: only its leading digits.
pub fn roughly(number: Decimal) -> String {
    rough(number.to_f64().unwrap_or_default())
}

pub fn percent(fraction: Decimal) -> String {
    format!("{}%", grouped(fraction.saturating_mul(Decimal::ONE_HUNDRED).round()))
}

/// With `~` before it if it is an estimate.
pub fn about(is_estimate: bool, figure: impl Display) -> String {
    format!("{}{figure}", if is_estimate { "~" } else { "" })
}

/// `a -> b`; only one of them if the other is absent or the same.
pub fn transition(sides: &Sides<String>) -> String {
    match sides.both() {
        Some((before, after)) if before != after => format!("{before} -> {after}"),
        _ => sides.latest().cloned().unwrap_or_default(),
    }
}

/// A setting, in quotes only where it could be misread without them. Where it `is_withheld`, a placeholder has none.
pub fn setting(data: &Data, is_withheld: bool) -> String {
    let is_word = |text: &str| !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c == ',');
    let is_placeholder = |text: &str| is_withheld && Text::from_placeholder(text).is_some();
    match data {
        Data::Null => "(unset)".to_owned(),
        Data::String(text) if is_word(text) || is_placeholder(text) => clipped(text, LONGEST_VALUE),
        Data::Array(items) => {
            let items = joined(items.iter().map(|item| setting(item, is_withheld)), ", ");
            clipped(&format!("[{items}]"), LONGEST_VALUE)
        }
        Data::Number(number) => clipped(number.as_str(), LONGEST_VALUE),
        other => literal(other),
    }
}

/// Like [`setting`], but milliseconds and bytes are as people say them.
pub fn named_setting(name: &str, data: &Data, is_withheld: bool) -> String {
    let amount = data.as_str().or(data.as_number().map(serde_json::Number::as_str));
    amount.and_then(|amount| spoken(name, amount)).unwrap_or_else(|| setting(data, is_withheld))
}

pub fn literal(data: &Data) -> String {
    clipped(&data.to_string(), LONGEST_VALUE)
}

/// The first `most` of `items`, and a line that counts any others.
pub fn first_few<I: IntoIterator<IntoIter: ExactSizeIterator>>(
    items: I,
    most: usize,
) -> (impl Iterator<Item = I::Item>, Option<String>) {
    let items = items.into_iter();
    let others = items.len().saturating_sub(most);
    (items.take(most), (others > 0).then(|| format!("and {} more; --verbose lists them", grouped(others))))
}

/// What becomes of a resource, in a word.
pub fn participle(action: Action) -> &'static str {
    match action {
        Action::Create => "added",
        Action::Update => "changed",
        Action::Replace => "replaced",
        Action::Destroy => "destroyed",
        Action::Move => "renamed",
        Action::Forget => "forgotten",
    }
}

/// What a cost rests on.
pub fn cost_basis(prices: &str, left_out: impl IntoIterator<Item = impl Display>) -> String {
    format!("At {prices}. Left out: {}.", joined(left_out, ", "))
}

/// `2..10`, or `on-demand`.
pub fn poller_range(esm: &EsmSnapshot) -> String {
    let end = |count: Option<u32>| count.map_or("unknown".to_owned(), |count| count.to_string());
    match esm.mode {
        Mode::Provisioned => format!("{}..{}", end(esm.min_pollers), end(esm.max_pollers)),
        Mode::OnDemand => "on-demand".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_has_its_sign_first_and_cents_only_when_small() {
        assert_eq!(money(Decimal::new(11826, 1)), "$1,183");
        assert_eq!(money(Decimal::new(425, 3)), "$0.43");
        assert_eq!(about_money(Decimal::new(2_481, 0)), "~$2,480");
        assert_eq!(money_change(Decimal::new(-1_198_805, 3)), "-$1,199");
    }
}
