//! What an expression of a template comes to.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::rc::Rc;

use crate::model::{Data, Text, seal_uris};
use crate::vocabulary::diagnostic::Span;
use crate::vocabulary::phrases::joined;

/// Names of parameters.
pub type Names = BTreeSet<Rc<str>>;

#[derive(Clone, Default)]
pub struct Value {
    pub shape: Shape,
    pub at: Option<Span>,
    /// The parameters whose defaults went into it.
    pub defaults: Names,
}

#[derive(Clone, Default)]
pub enum Shape {
    /// Left out, or `AWS::NoValue`.
    #[default]
    Unset,
    Known(String),
    /// It has `${…}` in place of whatever can't be known or must not be shown, and so equals only itself.
    Symbolic(String),
    List(Vec<Value>),
    Map(BTreeMap<Rc<str>, Value>),
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }
}

/// Whether a value that [`Value::to_data`] gave has a part that isn't known.
pub fn has_symbol(data: &Data) -> bool {
    Text::shows_symbol(&data.to_string())
}

impl Value {
    pub fn of(text: impl Into<String>) -> Self {
        Shape::Known(text.into()).into()
    }

    /// A value that is known only as `what`.
    pub fn symbol(what: impl Display) -> Self {
        Shape::Symbolic(format!("${{{what}}}")).into()
    }

    pub fn concat<'a>(parts: impl IntoIterator<Item = &'a Value>, separator: &str) -> Self {
        let parts: Vec<&Value> = parts.into_iter().collect();
        let text = joined(parts.iter().map(|part| part.written()), separator);
        if parts.iter().any(|part| part.has_symbol()) { Shape::Symbolic(text) } else { Shape::Known(text) }.into()
    }

    /// The symbol for `Fn::Base64` of this, which still shows the text.
    pub fn encoded(&self) -> Self {
        Self::symbol(format!("base64 {}", self.written()))
    }

    /// Undoes [`Self::encoded`].
    pub fn before_encoding(&self) -> Option<&str> {
        self.symbolic()?.strip_prefix("${base64 ")?.strip_suffix('}')
    }

    pub fn is_set(&self) -> bool {
        !matches!(self.shape, Shape::Unset)
    }

    pub fn known(&self) -> Option<&str> {
        if let Shape::Known(text) = &self.shape { Some(text) } else { None }
    }

    pub fn symbolic(&self) -> Option<&str> {
        if let Shape::Symbolic(text) = &self.shape { Some(text) } else { None }
    }

    /// Known or symbolic.
    pub fn scalar(&self) -> Option<&str> {
        self.known().or(self.symbolic())
    }

    pub fn has_symbol(&self) -> bool {
        self.symbolic().is_some() || self.children().any(Self::has_symbol)
    }

    pub fn is_true(&self) -> Option<bool> {
        match self.known()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// A list that isn't known counts as one item.
    pub fn items(&self) -> &[Value] {
        match &self.shape {
            Shape::List(items) => items,
            Shape::Symbolic(_) => std::slice::from_ref(self),
            Shape::Unset | Shape::Known(_) | Shape::Map(_) => &[],
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&Rc<str>, &Value)> {
        if let Shape::Map(fields) = &self.shape { Some(fields) } else { None }.into_iter().flatten()
    }

    fn children(&self) -> impl Iterator<Item = &Value> {
        let items = if let Shape::List(items) = &self.shape { &items[..] } else { &[] };
        items.iter().chain(self.fields().map(|(_, value)| value))
    }

    /// This value and then each on the way to `path`, as far as they are written.
    pub fn along<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a Value> {
        let mut keys = path.split_terminator('.');
        std::iter::successors(Some(self), move |value| match &value.shape {
            Shape::Map(fields) => fields.get(keys.next()?),
            _ => None,
        })
    }

    /// `None` if it is unset. Inside a block that isn't known, it is that block.
    pub fn get(&self, path: &str) -> Option<&Value> {
        let (steps, last) = self.along(path).enumerate().last()?;
        let is_there = steps == path.split_terminator('.').count() && last.is_set();
        (is_there || last.symbolic().is_some()).then_some(last)
    }

    /// The parameters whose defaults decide the value at `path`.
    pub fn defaults_at(&self, path: &str) -> Names {
        let mut names: Names = self.along(path).flat_map(|value| value.defaults.iter().cloned()).collect();
        let mut inner = Vec::from_iter(self.get(path));
        while let Some(value) = inner.pop() {
            names.extend(value.defaults.iter().cloned());
            inner.extend(value.children());
        }
        names
    }

    /// A list or a map as JSON, and a scalar as it is.
    pub fn written(&self) -> String {
        match &self.shape {
            Shape::Unset => String::new(),
            Shape::Known(text) | Shape::Symbolic(text) => text.clone(),
            Shape::List(_) | Shape::Map(_) => self.to_data().to_string(),
        }
    }

    /// It may be stored and shown.
    pub fn to_data(&self) -> Data {
        match &self.shape {
            Shape::Unset => Data::Null,
            Shape::Known(text) | Shape::Symbolic(text) => {
                let mut data = Data::from(text.as_str());
                seal_uris(&mut data);
                data
            }
            Shape::List(items) => items.iter().map(Self::to_data).collect(),
            Shape::Map(_) => {
                let set = self.fields().filter(|(_, value)| value.is_set());
                Data::Object(set.map(|(key, value)| (key.to_string(), value.to_data())).collect())
            }
        }
    }

    pub fn to_text(&self) -> Text {
        match self.symbolic() {
            Some(_) => Text::Symbol(self.to_data().as_str().unwrap_or_default().to_owned()),
            None => Text::Known(self.written()),
        }
    }
}
