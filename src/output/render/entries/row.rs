//! One line of an entry: an attribute or a figure, and how it changes.

use super::rates::RateChange;
use crate::output::render::document::{Item, Line, Tone};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row {
    /// Our name for it, by which it is found.
    pub label: String,
    /// What a reader sees in place of the label, such as the name that Terraform's provider has for it.
    pub shown_as: Option<String>,
    pub value: String,
    pub remark: String,
    pub forces_replacement: bool,
    pub diff: Vec<Line>,
    /// Set for a rate of traffic, so that merged rows can be added up.
    pub rate: Option<RateChange>,
}

impl Row {
    pub fn new(label: &str, value: impl Into<String>) -> Self {
        Self { label: label.to_owned(), value: value.into(), ..Self::default() }
    }

    pub fn remark(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }

    pub fn heading(&self) -> &str {
        self.shown_as.as_deref().unwrap_or(&self.label)
    }

    pub fn into_item(self) -> Item {
        let remark =
            if self.forces_replacement { Tone::Danger.of("forces replacement") } else { Tone::Faint.of(&self.remark) };
        let cells = vec![self.heading().into(), self.value.as_str().into(), remark];
        Item { diff: self.diff, ..cells.into() }
    }
}
