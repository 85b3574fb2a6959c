//! One finding with its lines of source, drawn by miette.
//!
//! miette scans whatever source it is given, and prints it as it is. So it gets only a window on each labelled line.

use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use super::folding::{Folded, headline, standing};
use super::page::{Look, defuse, plain};
use crate::diagnostic::{Label, Severity};
use crate::words::clipped;

/// Characters shown on each side of the label, and of the label itself.
const REACH: usize = 60;

pub fn draw(finding: &Folded, look: Look) -> String {
    let theme = if look.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(look.width)
        .with_links(false)
        .with_break_words(false)
        .with_word_separator(textwrap::WordSeparator::AsciiSpace)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
    let mut drawn = String::new();
    // Writing to a string can't fail, and every label lies in a window.
    let _ = handler.render_report(&mut drawn, &Snippet::new(finding));
    drawn.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("{}\n", defuse(line))).collect()
}

#[derive(Debug)]
struct Snippet {
    severity: Severity,
    title: String,
    message: String,
    help: Option<String>,
    windows: Vec<Window>,
}

/// Part of one line. The windows of a snippet lie end to end, as if in one file.
#[derive(Debug)]
struct Window {
    file: String,
    position: (u32, u32),
    offset: usize,
    text: String,
    label: LabeledSpan,
}

impl Window {
    fn new(Label { span, text: says }: &Label, offset: usize) -> Self {
        let (range, source) = (span.range(), &span.file.text);
        let line = span.file.line_at(range.start).1;
        let end = range.end.min(line.end).max(range.start);
        let before = &source[line.start..range.start];
        let before = before
            .char_indices()
            .nth_back(REACH)
            .map_or_else(|| before.to_owned(), |(cut, _)| format!("…{}", &before[cut..]));
        let [before, inside, after] =
            [before, clipped(&source[range.start..end], REACH), clipped(&source[end..line.end.max(end)], REACH)]
                .map(|part| plain(&part.replace('\t', "  ")).into_owned());
        let (at, says) = ((offset + before.len(), inside.len()), says.map(str::to_owned));
        let label = if offset == 0 {
            LabeledSpan::new_primary_with_span(says, at)
        } else {
            LabeledSpan::new_with_span(says, at)
        };
        Self {
            file: plain(&span.file.name).into_owned(),
            position: span.position(),
            offset,
            text: format!("{before}{inside}{after}\n"),
            label,
        }
    }
}

impl Snippet {
    fn new(folded: &Folded) -> Self {
        let (finding, mut windows) = (folded.first, Vec::<Window>::new());
        for label in &finding.labels {
            windows.push(Window::new(label, windows.last().map_or(0, |last| last.offset + last.text.len() + 1)));
        }
        let place = finding.place().filter(|_| windows.is_empty() && finding.line.is_some());
        let message = headline(finding) + &place.map(|place| format!(" ({place})")).unwrap_or_default();
        let help =
            finding.help.iter().map(|help| clipped(help, 1_000)).chain(folded.likewise(|name| clipped(name, 200)));
        let help: Vec<String> = help.map(|line| plain(&line).into_owned()).collect();
        Self {
            severity: finding.severity,
            title: format!("{}: {}", standing(finding), finding.code),
            message: plain(&message).into_owned(),
            help: (!help.is_empty()).then(|| help.join("\n")),
            windows,
        }
    }
}

impl Display for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Snippet {}

impl miette::Diagnostic for Snippet {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(&self.title))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.windows.iter().map(|window| window.label.clone())))
    }
}

impl SourceCode for Snippet {
    /// A span across two windows is out of bounds, which keeps miette from drawing them as one.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |window: &&Window| {
            window.offset <= span.offset() && span.offset() + span.len() <= window.offset + window.text.len()
        };
        let Window { file, position: (line, column), offset, text, .. } =
            self.windows.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let (line, column) = (*line as usize - 1, *column as usize - 1);
        Ok(Box::new(MietteSpanContents::new_named(
            file.clone(),
            text.as_bytes(),
            (*offset, text.len()).into(),
            line,
            column,
            1,
        )))
    }
}
