//! One finding with its lines of source, drawn by miette.
//!
//! miette scans whatever source it is given, and prints it as it is. So it gets only a window on each labelled line.

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};

use super::wrapping;
use crate::model::masked;
use crate::output::render::escape::{escape_ci_commands, plain};
use crate::output::render::folding::{Folded, headline};
use crate::vocabulary::diagnostic::{Label, Severity};
use crate::vocabulary::phrases::{clipped, joined};

/// Characters shown on each side of the label, and of the label itself.
const REACH: usize = 60;
const MOST_TO_ACCEPT: usize = 500;

pub fn draw(finding: &Folded, width: usize, color: bool) -> String {
    let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(width)
        .with_links(false)
        .with_break_words(false)
        .with_word_separator(wrapping::WORDS)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
    let windows = Windows::on(&finding.first.labels);
    let report = miette::Report::new(words(finding).with_labels(windows.0.iter().map(|window| window.label.clone())));
    let mut drawn = String::new();
    // Writing to a string can't fail, and every label lies in a window.
    let _ = handler.render_report(&mut drawn, report.with_source_code(windows).as_ref());
    let lines = drawn.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned);
    // It is to be pasted, so it is never wrapped.
    let consent = finding.consent(MOST_TO_ACCEPT).unwrap_or_default();
    let consent = consent.lines().map(|line| format!("    {line}"));
    lines.chain(consent).map(|line| format!("{}\n", escape_ci_commands(&line))).collect()
}

fn words(folded: &Folded) -> MietteDiagnostic {
    let finding = folded.first;
    let mut message = headline(finding);
    if finding.labels.is_empty()
        && finding.line.is_some()
        && let Some(place) = finding.place()
    {
        message += &format!(" ({place})");
    }
    let mut help = [folded.help().map(|help| clipped(&help, 1_000)), folded.likewise(|name| clipped(name, 200))];

    if finding.unaccepted_harm().is_some() {
        // Its help leads in to the block that follows.
        help.reverse();
    }
    let help = joined(help.iter().flatten().map(|line| plain(line)), "\n");
    let words =
        MietteDiagnostic::new(plain(&message)).with_code(folded.title()).with_severity(match finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        });
    if help.is_empty() { words } else { words.with_help(help) }
}

/// Part of one line.
struct Window {
    file: String,
    position: (u32, u32),
    offset: usize,
    text: String,
    label: LabeledSpan,
}

impl Window {
    fn new(Label { span, text: caption }: &Label, offset: usize) -> Self {
        let range = span.range();
        let (_, line) = span.file.line_at(range.start);
        let end = range.end.min(line.end).max(range.start);
        let source = masked(&span.file.text[line.start..line.end.max(end)]);
        let (before, rest) = source.split_at(range.start - line.start);
        let (inside, after) = rest.split_at(end - range.start);
        let before = printable(&clipped_at_start(before));
        let inside = printable(&clipped(inside, REACH));
        let after = printable(&clipped(after, REACH));

        let underlined = (offset + before.len(), inside.len());
        let caption = caption.map(str::to_owned);
        let label = if offset == 0 {
            LabeledSpan::new_primary_with_span(caption, underlined)
        } else {
            LabeledSpan::new_with_span(caption, underlined)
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

fn clipped_at_start(text: &str) -> String {
    match text.char_indices().nth_back(REACH) {
        Some((cut, _)) => format!("…{}", &text[cut..]),
        None => text.to_owned(),
    }
}

fn printable(source: &str) -> String {
    plain(&source.replace('\t', "  ")).into_owned()
}

/// They lie end to end, as if in one file.
struct Windows(Vec<Window>);

impl Windows {
    fn on(labels: &[Label]) -> Self {
        let mut windows: Vec<Window> = Vec::new();
        for label in labels {
            let offset = windows.last().map_or(0, |last| last.offset + last.text.len() + 1);
            windows.push(Window::new(label, offset));
        }
        Self(windows)
    }
}

impl SourceCode for Windows {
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
            self.0.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        // miette counts from 0.
        let line = *line as usize - 1;
        let column = *column as usize - 1;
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
