//! Writes a document as Markdown, and as a comment on a pull request that is never too long to post.

mod budget;
mod escape;
mod findings;

use self::budget::Budget;
pub use self::budget::MOST_BYTES;
use self::escape::{backticks, code, code_in_table, inline, text};
use super::document::{Card, Cell, Column, Fragment, Frame, Item, Node, Room, Section, Table, Tone};
use super::escape::{escape_ci_commands, plain};
use super::terminal;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{clipped, joined};

/// About what a comment's code block shows without scrolling.
const WIDTH: usize = 96;
const LONGEST_SMALL_PRINT: usize = 1_500;

pub fn write(document: &[Node]) -> String {
    Writer { budget: Budget::new(usize::MAX), margin: "" }.nodes(document)
}

/// Writes sections that have been given room, and a few short nodes around them, within GitHub's limit.
pub struct Comment<'a> {
    /// With `state`, it lets a workflow find its earlier comment.
    pub subject: Subject,
    /// The state's path from the repository's root.
    pub state: &'a str,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Plan,
    Drift,
    State,
}

impl Subject {
    fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Drift => "drift",
            Self::State => "state",
        }
    }

    /// Where to find what is left out.
    fn see_also(self) -> Option<&'static str> {
        match self {
            Self::Plan => Some("`brokerplan plan --verbose` shows everything."),
            Self::Drift => Some("`--format json` has everything."),
            Self::State => None,
        }
    }
}

impl Comment<'_> {
    pub fn write(&self, document: &[Node]) -> String {
        let marker = self.marker();
        let mut writer = Writer { budget: Budget::new(MOST_BYTES - marker.len()), margin: "" };
        let mut written = vec![String::new(); document.len()];
        let mut turns: Vec<(usize, &Node)> = document.iter().enumerate().collect();
        turns.order_by_key(|(_, node)| room(node).map(|room| room.turn));
        for (position, node) in turns {
            written[position] = writer.node(node);
        }
        if let Some(last) = document.iter().rposition(|node| room(node).is_some())
            && !writer.budget.left_out.is_empty()
        {
            let left_out = format!("Left out, to fit in one comment: {}.", writer.budget.left_out.join(", "));
            written
                .insert(last + 1, joined([left_out.as_str()].into_iter().chain(self.subject.see_also()), " ") + "\n");
        }
        format!("{marker}\n{}", spaced(written))
    }

    fn marker(&self) -> String {
        let safe = |c: char| if c.is_ascii_alphanumeric() || "./_-".contains(c) { c } else { '_' };
        let path: String = self.state.chars().take(300).map(safe).collect();
        format!("<!-- brokerplan {}: {} -->", self.subject.name(), path.replace("--", "-_"))
    }
}

fn room(node: &Node) -> Option<Room> {
    if let Node::Section(section) = node { section.room } else { None }
}

struct Writer {
    budget: Budget,
    /// What an alert will put before each line.
    margin: &'static str,
}

impl Writer {
    fn nodes(&mut self, nodes: &[Node]) -> String {
        // Small print can't be left out, so it takes its room before the items that it is about.
        let mut written: Vec<String> = nodes.iter().rev().map(|node| self.node(node)).collect();
        written.reverse();
        spaced(written)
    }

    /// Empty if there is nothing to show.
    fn node(&mut self, node: &Node) -> String {
        match node {
            Node::Heading(line) => {
                let icon = line.first().map_or("", |cell| icon(cell.tone));
                self.prose(format!("### {icon}{}", run_on(line)))
            }
            Node::Paragraph(line) => self.prose(run_on(line)),
            Node::Phrases(phrases) => self.prose(joined(phrases.iter().map(phrase), " · ")),
            Node::SmallPrint(sentences) => {
                let sentences = joined(sentences.iter().map(Cell::text), " ");
                self.prose(format!("<sub>{}</sub>", text(&clipped(&sentences, LONGEST_SMALL_PRINT))))
            }
            Node::Bullets(lists) => {
                let bullets =
                    lists.iter().flat_map(|(label, bullets)| bullets.iter().map(move |bullet| (label, bullet)));
                self.fit(bullets.map(|(label, bullet)| (format!("- **{label}:** {}\n", inline(bullet, code)), 1)))
            }
            Node::Table(table) => self.table(table),
            Node::Preformatted(lines) => fenced("text", &self.fit(lines.iter().map(|line| (preformatted(line), 1)))),
            Node::Findings(found) => self.fit(findings::items(found)),
            Node::Cards(cards) => self.cards(cards),
            Node::Section(section) => self.section(section),
            Node::Indented(_, nodes) => self.nodes(nodes),
            Node::Gap | Node::Visual(_) => String::new(),
        }
    }

    /// A line that is never left out. It pays for the line break on each side.
    fn prose(&mut self, line: String) -> String {
        if line.is_empty() {
            return line;
        }
        self.budget.spend(line.len() + 2);
        line + "\n"
    }

    /// Joins those that there is room for. Each comes with the count of what it stands for.
    fn fit(&mut self, items: impl Iterator<Item = (String, usize)>) -> String {
        let fits = |(item, count): &(String, usize)| self.budget.admits(self.margin.len() + item.len(), *count);
        items.filter(fits).map(|(item, _)| item).collect()
    }

    fn section(&mut self, section: &Section) -> String {
        self.margin = if let Frame::Alert = section.frame { "> " } else { "" };
        self.budget.open(section.room);
        let body = self.nodes(&section.nodes);
        self.budget.close(section.room);
        if body.is_empty() {
            return body;
        }
        let title = inline(&section.title, code);
        match section.frame {
            Frame::Titled => format!("#### {title}\n\n{body}"),
            Frame::Untitled => body,
            Frame::Collapsed => format!("<details><summary>{title}</summary>\n\n{body}\n</details>\n"),
            Frame::Expanded => format!("<details open><summary>{title}</summary>\n\n{body}\n</details>\n"),
            Frame::Alert => {
                let kind = if section.title.tone == Tone::Danger { "CAUTION" } else { "WARNING" };
                format!("[!{kind}]\n**{title}**\n{body}").lines().map(|line| format!("> {line}\n")).collect()
            }
        }
    }

    fn table(&mut self, Table { columns, items, footer, rest }: &Table) -> String {
        let footer: String = footer.iter().map(|line| row(columns, line)).collect();
        self.budget.spend(footer.len());
        let write = |item: &Item| if columns.is_empty() { list_item(item) } else { row(columns, &item.cells) };
        let body = self.fit(items.iter().map(|item| (write(item), item.count))) + &footer;
        if body.is_empty() {
            return body;
        }
        let rest = rest.as_ref().map(|rest| format!("\n… {}.\n", inline(rest, code))).unwrap_or_default();
        format!("{}{body}{rest}", headings(columns))
    }

    /// The most important cards get room first. Those that fit are then shown in their own order.
    fn cards(&mut self, cards: &[Card]) -> String {
        let mut ranked: Vec<(usize, &Card)> = cards.iter().enumerate().collect();
        ranked.order_by_key(|(_, card)| card.rank);
        let mut shown = vec![String::new(); cards.len()];
        for (position, card) in ranked {
            let written = break_backtick_runs(&terminal::write_as_diff(card, WIDTH));
            if self.budget.admits(written.len(), card.count) {
                shown[position] = written;
            }
        }
        fenced("diff", &shown.concat())
    }
}

fn spaced(mut nodes: Vec<String>) -> String {
    nodes.retain(|node| !node.is_empty());
    nodes.join("\n")
}

fn icon(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "✅ ",
        Tone::Warning => "⚠️ ",
        Tone::Danger => "❌ ",
        _ => "",
    }
}

fn run_on(cells: &[Cell]) -> String {
    cells.iter().map(|cell| inline(cell, code)).collect()
}

fn phrase(cell: &Cell) -> String {
    if cell.tone == Tone::Strong { format!("**{}**", inline(cell, code)) } else { inline(cell, code) }
}

/// Its term is bold, unless it stands out as a name.
fn list_item(Item { cells, joint, .. }: &Item) -> String {
    let mut written: Vec<String> = cells.iter().map(|cell| inline(cell, code)).collect();
    if cells.first().is_some_and(|term| !matches!(term.fragments[..], [Fragment::Name(_)])) {
        written[0] = format!("**{}**", written[0]);
    }
    format!("- {}\n", written.join(joint))
}

fn headings(columns: &[Column]) -> String {
    if columns.is_empty() {
        return String::new();
    }
    let heading = |column: &Column| format!("| {}", inline(&column.heading, code_in_table)).trim_end().to_owned();
    let alignment = |column: &Column| if column.has_figures { "|--:" } else { "|:--" };
    format!("{} |\n{}|\n", joined(columns.iter().map(heading), " "), joined(columns.iter().map(alignment), ""))
}

fn row(columns: &[Column], cells: &[Cell]) -> String {
    let write = |(column, cell): (&Column, &Cell)| {
        let mut written = inline(cell, code_in_table);
        if column.has_figures {
            written = written.replace("-&gt;", "→");
        }
        match cell.tone {
            Tone::Danger if column.has_figures => format!("**{written}**"),
            Tone::Warning => format!("{}{written}", icon(cell.tone)),
            _ => written,
        }
    };
    format!("| {} |\n", joined(columns.iter().zip(cells).map(write), " | "))
}

fn preformatted(line: &[Cell]) -> String {
    let line: String = line.iter().map(Cell::text).collect();
    break_backtick_runs(&escape_ci_commands(&plain(&line))) + "\n"
}

/// A long run of backticks needs an even longer fence, which the budget has no room for.
fn break_backtick_runs(text: &str) -> String {
    text.replace("```", "`` `")
}

/// Empty if `body` is.
fn fenced(language: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    let fence = backticks(body, 3);
    format!("{fence}{language}\n{}\n{fence}\n", body.trim_end())
}
