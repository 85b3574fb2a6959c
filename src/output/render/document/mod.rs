//! A document as a tree of nodes. It holds users' text as it is: escaping is up to whoever writes it out.

mod cell;
mod table;
mod visual;

pub use self::cell::{Cell, Fragment, Line, Tone};
pub use self::table::{Column, Item, Table};
pub use self::visual::{Broker, Chart, Field, Gauge, KeyFigure, Listing, Visual, Zone, Zones};
use super::folding::{Findings, Folded, severity_label};
use crate::vocabulary::diagnostic::Caveats;

pub enum Node<'a> {
    /// What the document comes to. Its tone says whether that is good or bad.
    Heading(Line),
    /// The last cell is the text, and any others lead in to it.
    Paragraph(Line),
    /// Short facts in a row.
    Phrases(Vec<Cell>),
    SmallPrint(Vec<Cell>),
    /// Lists of sentences, each under a label such as `Assumed`.
    Bullets(Vec<(&'static str, Vec<Cell>)>),
    Table(Table),
    /// Lines that must not be wrapped, such as a diff or a chart.
    Preformatted(Vec<Line>),
    Findings(Findings<'a>),
    Cards(Vec<Card>),
    Section(Section<'a>),
    /// In a terminal, they stand this many columns further in.
    Indented(usize, Vec<Node<'a>>),
    /// A blank line in a terminal, where only sections, cards and bullets bring their own.
    Gap,
    /// Only a page shows it.
    Visual(Visual),
}

impl Node<'_> {
    pub fn paragraph(text: impl Into<Cell>) -> Self {
        Self::Paragraph(vec![text.into()])
    }

    pub fn caveats(caveats: &Caveats) -> Self {
        let lists = [("Assumed", &caveats.assumed), ("Not checked", &caveats.not_checked)];
        Self::Bullets(lists.map(|(label, list)| (label, list.sentences().iter().map(Cell::sentence).collect())).into())
    }

    pub fn indented(self, columns: usize) -> Self {
        Self::Indented(columns, vec![self])
    }
}

/// One thing, such as a resource or a piece of advice, and what there is to say about it.
#[derive(Default)]
pub struct Card {
    pub title: Line,
    /// Across from the title.
    pub aside: Cell,
    pub nodes: Vec<Node<'static>>,
    /// How many things it stands for.
    pub count: usize,
    /// Where not all cards fit, those of the lowest rank are kept.
    pub rank: u8,
}

/// One with nothing in it is left out, title and all.
#[derive(Default)]
pub struct Section<'a> {
    pub title: Cell,
    /// Its figures are estimates.
    pub is_estimated: bool,
    pub nodes: Vec<Node<'a>>,
    pub frame: Frame,
    pub room: Option<Room>,
}

impl<'a> Section<'a> {
    pub fn new(title: Cell, node: Node<'a>) -> Self {
        Self { title, nodes: vec![node], ..Self::default() }
    }

    pub fn titled(title: &str, node: Node<'a>) -> Self {
        Self::new(Tone::Strong.of(title), node)
    }

    pub fn framed(self, frame: Frame) -> Self {
        Self { frame, ..self }
    }

    pub fn given_room(self, turn: u8, bytes: usize, noun: &'static str) -> Node<'a> {
        Node::Section(Self { room: Some(Room { turn, bytes, noun }), ..self })
    }
}

/// How a section is set off, where there is more than one way. A terminal shows every section under its title.
#[derive(Clone, Copy, Default)]
pub enum Frame {
    #[default]
    Titled,
    /// Its table's headings say what it is.
    Untitled,
    Collapsed,
    /// It can be collapsed, but starts open.
    Expanded,
    /// A box, as alarming as the title's tone.
    Alert,
}

/// What a section may take of a document whose size is limited.
#[derive(Clone, Copy)]
pub struct Room {
    /// Sections take their room in this order, so the last to come may find none left.
    pub turn: u8,
    pub bytes: usize,
    /// What its items are counted as, if some are left out.
    pub noun: &'static str,
}

/// The words of a finding, for every writer.
impl Folded<'_> {
    /// `warning: zone-skew`.
    pub fn title(&self) -> String {
        format!("{}: {}", severity_label(self.first), self.first.name())
    }

    pub fn message(&self) -> String {
        self.first.spelled_message()
    }

    pub fn help(&self) -> Option<String> {
        self.first.spelled_help()
    }
}
