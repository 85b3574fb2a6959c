//! A run of text, which knows what kind of thing each part of it is.

use std::borrow::Cow;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::model::Action;
use crate::vocabulary::phrases::examples;

const BAR_WIDTH: usize = 10;

pub type Line = Vec<Cell>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub tone: Tone,
    pub fragments: Vec<Fragment>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Danger,
    /// The sign of an action, which a diff wants in its first column.
    Sign(Action),
    /// Text that is added or removed.
    Like(Action),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fragment {
    Words(String),
    /// An address, a path or a value, which a reader may copy.
    Name(String),
    /// Names, of which only so many are shown and the rest counted.
    Examples(Vec<String>, usize),
    /// A sentence of ours, in which backticks mark code.
    Sentence(String),
    /// How full something is. It is full from 1 up.
    Bar(Decimal),
}

impl Fragment {
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Words(text) | Self::Name(text) | Self::Sentence(text) => text.into(),
            Self::Examples(names, most) => examples(names, *most).into(),
            Self::Bar(fraction) => {
                let length = *fraction.clamp(&Decimal::ZERO, &Decimal::ONE) * Decimal::from(BAR_WIDTH);
                let filled = length.round().to_usize().unwrap_or(0);
                ("█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)).into()
            }
        }
    }
}

impl Tone {
    pub fn of(self, text: impl Into<Cell>) -> Cell {
        Cell { tone: self, ..text.into() }
    }
}

impl Cell {
    pub fn name(name: impl ToString) -> Self {
        Fragment::Name(name.to_string()).into()
    }

    pub fn sentence(sentence: impl ToString) -> Self {
        Fragment::Sentence(sentence.to_string()).into()
    }

    pub fn sign(action: Action) -> Self {
        Tone::Sign(action).of(match action {
            Action::Create => "+",
            Action::Update => "~",
            Action::Replace => "-/+",
            Action::Destroy => "-",
            Action::Move => ">",
            Action::Forget => ".",
        })
    }

    pub fn gap(width: usize) -> Self {
        " ".repeat(width).into()
    }

    /// With no markup, and not escaped.
    pub fn text(&self) -> String {
        self.fragments.iter().map(Fragment::text).collect()
    }

    pub fn then(mut self, fragment: Fragment) -> Self {
        self.fragments.push(fragment);
        self
    }
}

impl From<Fragment> for Cell {
    fn from(fragment: Fragment) -> Self {
        Self { tone: Tone::Plain, fragments: vec![fragment] }
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Fragment::Words(text.as_ref().to_owned()).into()
    }
}
