//! The data files that a value came from, so that a finding about it goes to whoever wrote the value, and not to
//! whoever wrote the module.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::{Diagnostic, SourceFile, Span};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{joined, quoted};

/// One more than this is kept, to show that there are more.
const MOST_NAMED: usize = 5;

/// At most one place in each file.
#[derive(Clone, Debug, Default)]
pub struct DataSources(SmallVec<[Place; 1]>);

#[derive(Clone, Debug)]
struct Place {
    span: Span,
    /// If not, `span` only says which file it is.
    is_one_line: bool,
}

impl Place {
    fn file_name(&self) -> &str {
        &self.span.file.name
    }
}

impl DataSources {
    pub fn on_line(file: &Rc<SourceFile>, number: usize) -> Self {
        Self(smallvec![Place { span: file.line(number), is_one_line: true }])
    }

    pub fn somewhere_in(file: &Rc<SourceFile>) -> Self {
        Self(smallvec![Place { span: file.span(0..0), is_one_line: false }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &Rc<SourceFile>> {
        self.0.iter().map(|place| &place.span.file)
    }

    /// `None` unless the value came from just one.
    pub fn line(&self) -> Option<&Span> {
        match &self.0[..] {
            [only] if only.is_one_line => Some(&only.span),
            _ => None,
        }
    }

    /// Two lines of one file become the file, since neither is more likely to be at fault.
    pub fn add(&mut self, other: &Self) {
        for new in &other.0 {
            if let Some(known) = self.0.iter_mut().find(|known| known.file_name() == new.file_name()) {
                known.is_one_line &= new.is_one_line && known.span.range() == new.span.range();
            } else if self.0.len() <= MOST_NAMED {
                self.0.push(new.clone());
            }
        }
    }

    /// If there is one file, `finding` is moved there. It still shows the expression that used the value.
    pub fn blame(&self, mut finding: Diagnostic) -> Diagnostic {
        let is_there_already = self.files().any(|file| finding.file.as_ref() == Some(&file.name));
        if self.is_empty() || is_there_already {
            return finding;
        }
        if let Some(line) = self.line() {
            let used_at = std::mem::take(&mut finding.labels).into_iter().next();
            return finding.at(line).also(used_at.as_ref().map(|label| &label.span), "used here");
        }
        if let [only] = &self.0[..] {
            finding.file = Some(only.file_name().to_owned());
            finding.line = None;
            finding.column = None;
        }
        let named = self.0.iter().take(MOST_NAMED).map(|place| {
            quoted(&if place.is_one_line { place.span.to_string() } else { place.file_name().to_owned() })
        });
        let others = if self.0.len() > MOST_NAMED { " and other files" } else { "" };
        finding.message.push(message!(" (the value comes from {}{others})", joined(named, ", ")));
        finding
    }
}
