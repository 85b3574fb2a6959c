//! Writes a document for a terminal.

mod bands;
mod brief;
mod page;
mod snippet;
mod wrapping;

use self::page::{Ink, Page, Piece, column_widths};
use super::document::{Card, Cell, Column, Node, Table, Tone};
use super::folding::Findings;
use crate::vocabulary::diagnostic::Diagnostic;

/// After this many, a finding gets a line and no source.
const MOST_DRAWN: usize = 20;

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub width: usize,
    pub color: bool,
    pub verbose: bool,
}

pub fn write(document: &[Node], style: TextStyle) -> String {
    let mut writer = Writer { page: Page::new(style.width, if style.color { Ink::Color } else { Ink::Plain }), style };
    writer.nodes(0, document);
    writer.page.finish()
}

/// For a document that follows other output, from which a blank line parts it.
pub fn write_sequel(document: &[Node], style: TextStyle) -> String {
    let text = write(document, style);
    if text.is_empty() { text } else { format!("\n{text}") }
}

/// For a fenced block of the language `diff`. A blank line follows the card.
pub fn write_as_diff(card: &Card, width: usize) -> String {
    let style = TextStyle { width, color: false, verbose: false };
    let mut writer = Writer { page: Page::new(width, Ink::Diff), style };
    writer.card(0, card);
    writer.page.space();
    writer.page.finish()
}

/// Findings by themselves, as they go to the standard error.
pub fn findings<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, style: TextStyle) -> String {
    write_sequel(&[Node::Findings(Findings::of(diagnostics, style.verbose))], style)
}

struct Writer {
    page: Page,
    style: TextStyle,
}

impl Writer {
    fn nodes(&mut self, indent: usize, nodes: &[Node]) {
        for node in nodes {
            self.node(indent, node);
        }
    }

    fn node(&mut self, indent: usize, node: &Node) {
        match node {
            Node::Heading(line) | Node::Paragraph(line) => self.page.hanging(pieces(indent, line)),
            Node::Phrases(phrases) => self.page.phrases(indent, phrases.iter().map(Piece::of)),
            Node::SmallPrint(sentences) => {
                for sentence in sentences {
                    self.page.paragraph(indent, Piece::of(sentence));
                }
            }
            Node::Bullets(lists) => {
                for (label, sentences) in lists.iter().filter(|(_, sentences)| !sentences.is_empty()) {
                    self.title(indent, &[Tone::Strong.of(label)]);
                    for sentence in sentences {
                        let bullet = ["* ".into(), sentence.clone()].map(|cell: Cell| Tone::Faint.of(cell));
                        self.page.hanging(pieces(indent + 2, &bullet));
                    }
                }
            }
            Node::Table(table) => match bands::split(table, self.style.width.saturating_sub(indent)) {
                None => self.table(indent, table),
                Some(bands) => {
                    for (number, band) in bands.iter().enumerate() {
                        if number > 0 {
                            self.page.space();
                        }
                        self.table(indent, band);
                    }
                }
            },
            Node::Preformatted(lines) => {
                for line in lines {
                    self.page.line(&pieces(indent, line));
                }
            }
            Node::Findings(found) => {
                let (drawn, listed) = found.new.split_at(found.new.len().min(MOST_DRAWN));
                for finding in drawn {
                    self.page.drawing(&snippet::draw(finding, self.style.width, self.style.color));
                }
                self.nodes(indent, &brief::findings(listed, &found.existing, self.style.verbose));
            }
            Node::Cards(cards) => {
                for card in cards {
                    self.card(indent, card);
                }
            }
            Node::Section(section) if section.nodes.iter().all(is_empty) => {}
            Node::Section(section) => {
                let remark = if section.is_estimated { " (estimated)" } else { "" };
                self.title(indent, &[section.title.clone(), remark.into()]);
                self.nodes(indent + 2, &section.nodes);
            }
            Node::Indented(further, nodes) => self.nodes(indent + further, nodes),
            Node::Gap => self.page.space(),
            Node::Visual(_) => {}
        }
    }

    fn title(&mut self, indent: usize, title: &[Cell]) {
        self.page.space();
        self.page.line(&pieces(indent, title));
    }

    fn card(&mut self, indent: usize, card: &Card) {
        self.page.space();
        self.page.justified(pieces(indent, &card.title), Piece::of(&card.aside));
        self.nodes(indent + 2, &card.nodes);
    }

    fn table(&mut self, indent: usize, table: &Table) {
        if table.is_empty() {
            return;
        }
        let row = |cells: &[Cell]| cells.iter().map(Piece::of).collect::<Vec<_>>();
        let mut rows = vec![(table.columns.iter().map(heading).collect(), &[][..])];
        rows.extend(table.items.iter().map(|item| (row(&item.cells), item.diff.as_slice())));
        rows.extend(table.footer.iter().map(|line| (row(line), &[][..])));
        let widths = column_widths(rows.iter().map(|(row, _)| row));
        for (row, diff) in rows {
            self.page.row(indent, &widths, row);
            for line in diff {
                self.page.line(&pieces(indent + 2, line));
            }
        }
        if let Some(rest) = &table.rest {
            self.page.paragraph(indent, Piece::of(&Tone::Faint.of(rest.clone())));
        }
    }
}

fn is_empty(node: &Node) -> bool {
    match node {
        Node::Table(table) => table.is_empty(),
        Node::Indented(_, nodes) => nodes.iter().all(is_empty),
        _ => false,
    }
}

fn heading(column: &Column) -> Piece {
    if column.is_obvious { Piece::of(&column.heading.tone.of("")) } else { Piece::of(&column.heading) }
}

fn pieces(indent: usize, cells: &[Cell]) -> Vec<Piece> {
    std::iter::once(Piece::gap(indent)).chain(cells.iter().map(Piece::of)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(node: Node, width: usize) -> String {
        write(&[node], TextStyle { width, color: false, verbose: false })
    }

    #[test]
    fn wrapping_never_starts_a_command() {
        let text = written(Node::paragraph(format!("{} ::error::boom ##[error]\x1b[31m", "x".repeat(28))), 30);
        assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), ["\\::error::boom", "##\\[error]\\u{1b}[31m"]);
    }

    #[test]
    fn columns_line_up_by_the_width_on_screen() {
        let list = Table::list([vec!["注文".into(), "1".into()], vec!["ab".into(), "2".into()]]);
        assert_eq!(written(Node::Table(list), 80), "注文  1\nab    2\n");
    }
}
