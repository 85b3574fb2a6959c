//! Runs of text, and the bars among them.

use maud::{Markup, html};
use rust_decimal::Decimal;

use crate::model::Action;
use crate::output::render::document::{Cell, Fragment, Tone};
use crate::output::render::escape::plain;
use crate::output::render::figures::participle;
use crate::vocabulary::phrases::grouped;

pub fn line(cells: &[Cell]) -> Markup {
    html! { @for it in cells { (cell(it)) } }
}

pub fn cell(cell: &Cell) -> Markup {
    match (cell.tone, class(cell.tone)) {
        (Tone::Sign(action), class) => {
            html! { span.sign.(class.unwrap_or_default()) title=(participle(action)) { (untoned(cell)) } }
        }
        (_, Some(class)) if !cell.fragments.is_empty() => html! { span.(class) { (untoned(cell)) } },
        _ => untoned(cell),
    }
}

pub fn untoned(cell: &Cell) -> Markup {
    html! { @for it in &cell.fragments { (fragment(it)) } }
}

pub fn class(tone: Tone) -> Option<&'static str> {
    Some(match tone {
        Tone::Plain => return None,
        Tone::Strong => "strong",
        Tone::Faint => "faint",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Danger => "danger",
        Tone::Sign(action) | Tone::Like(action) => match action {
            Action::Create => "good",
            Action::Destroy | Action::Replace => "danger",
            Action::Update | Action::Move | Action::Forget => "accent",
        },
    })
}

fn fragment(fragment: &Fragment) -> Markup {
    match fragment {
        Fragment::Words(text) => words(text),
        Fragment::Name(name) => code(name),
        Fragment::Sentence(text) => sentence(text),
        Fragment::Examples(names, most) => html! {
            @for (position, name) in names.iter().take(*most).enumerate() { @if position > 0 { ", " } (code(name)) }
            @if names.len() > *most { " and " (grouped(names.len() - most)) " more" }
        },
        Fragment::Bar(share) => html! {
            svg.bar aria-hidden="true" {
                rect.track width="100%" height="100%" {}
                rect.used width=(length(*share)) height="100%" {}
            }
        },
    }
}

/// A user's value that has spaces is in quotes, and there an arrow may be theirs.
fn words(text: &str) -> Markup {
    let text = plain(text);
    html! { @if text.contains('"') { (text) } @else { (text.replace(" -> ", " → ")) } }
}

pub fn code(name: &str) -> Markup {
    html! { code { (plain(name)) } }
}

/// A sentence of ours, in which backticks mark code.
pub fn sentence(text: &str) -> Markup {
    let has_unpaired_backtick = !text.matches('`').count().is_multiple_of(2);
    if has_unpaired_backtick || text.contains("``") {
        return html! { (plain(text)) };
    }
    html! { @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { (code(part)) } @else { (plain(part)) } } }
}

/// How far along a bar `share` lies.
pub fn length(share: Decimal) -> String {
    format!("{:.1}%", share.clamp(Decimal::ZERO, Decimal::ONE) * Decimal::ONE_HUNDRED)
}
