//! JSON or YAML as it is written, with the place of each node. Every scalar is text, as it is to CloudFormation.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{grouped, quoted};
use crate::vocabulary::{json, limits};

#[derive(Clone, Default)]
pub struct Node {
    /// The bytes of a scalar. Anything else is at its key, or else at its first character.
    pub at: Range<usize>,
    pub shape: Shape,
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Null,
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// In order of key.
    Map(Rc<[Entry]>),
}

#[derive(Clone)]
pub struct Entry {
    pub key: Rc<str>,
    pub at: Range<usize>,
    pub value: Node,
}

impl Entry {
    pub fn new(key: &str, value: Node) -> Self {
        Self { key: key.into(), at: value.at.clone(), value }
    }
}

impl Node {
    pub fn of_text(text: &str, at: &Range<usize>) -> Self {
        Self { at: at.clone(), shape: Shape::Text(text.into()) }
    }

    pub fn of_items(items: Vec<Node>, at: &Range<usize>) -> Self {
        Self { at: at.clone(), shape: Shape::List(items.into()) }
    }

    /// Of several entries with one key, the first counts.
    pub fn of_entries(mut entries: Vec<Entry>, at: &Range<usize>) -> Self {
        entries.order_by(|a, b| a.key.cmp(&b.key));
        entries.dedup_by(|later, first| later.key == first.key);
        Self { at: at.clone(), shape: Shape::Map(entries.into()) }
    }

    /// `{key: self}`
    pub fn under(self, key: &str) -> Self {
        Self { at: self.at.clone(), shape: Shape::Map([Entry::new(key, self)].into()) }
    }

    pub fn text(&self) -> Option<&str> {
        if let Shape::Text(text) = &self.shape { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Node] {
        if let Shape::List(items) = &self.shape { items } else { &[] }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Shape::Map(entries) = &self.shape { entries } else { &[] }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.shape, Shape::Map(_))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries();
        entries.get(entries.binary_search_by(|entry| (*entry.key).cmp(key)).ok()?)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn find(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn text_at(&self, keys: &[&str]) -> Option<&str> {
        self.find(keys)?.text()
    }

    /// The name and the argument of an intrinsic function.
    pub fn call(&self) -> Option<(&str, &Node)> {
        match self.entries() {
            [Entry { key, value, .. }] if &**key == "Ref" || key.starts_with("Fn::") => Some((key, value)),
            _ => None,
        }
    }

    /// Visits this node, and then all that is in it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        visit(self);
        self.items().iter().for_each(|item| item.walk(visit));
        self.entries().iter().for_each(|entry| entry.value.walk(visit));
    }
}

/// As CloudFormation does, it takes what starts with a bracket for JSON. An error shows no source, since the secrets in
/// that can't be told yet.
pub fn parse(text: &str, name: &str) -> Result<Node, Diagnostic> {
    let is_json = text.trim_start().starts_with(['{', '[']);
    let parsed = if json::values(text) > limits::TEMPLATE_VALUES {
        Err(Fault::too_large(0))
    } else if is_json {
        json_document(text)
    } else {
        Yaml::new(text).document()
    };
    parsed.map_err(|Fault { code, offset, why }| {
        let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let format = if is_json { "JSON" } else { "YAML" };
        let error = Diagnostic::error(code, format!("can't read {name} as {format}: on line {line}, {why}"));
        error.in_file(name).on_line(line)
    })
}

struct Fault {
    code: Code,
    offset: usize,
    why: String,
}

type Parsed<T = Node> = Result<T, Fault>;

impl Fault {
    fn syntax(offset: usize, why: impl Into<String>) -> Self {
        Self { code: Code::Syntax, offset, why: why.into() }
    }

    fn too_large(offset: usize) -> Self {
        let why = format!("it passes {} values, with aliases counted as copies", grouped(limits::TEMPLATE_VALUES));
        Self { code: Code::LimitExceeded, offset, why }
    }

    fn too_deep(offset: usize) -> Self {
        Self { code: Code::LimitExceeded, offset, why: format!("it nests more than {} deep", limits::NESTING) }
    }
}

/// A key that is written twice is refused, since one of its values would be lost without a word.
fn map(mut written: Vec<Entry>, merged: Vec<Entry>, at: &Range<usize>) -> Parsed {
    written.order_by(|a, b| a.key.cmp(&b.key));
    if let Some([_, second]) = written.array_windows().find(|[first, second]| first.key == second.key) {
        return Err(Fault::syntax(second.at.start, format!("the key {} is written again", quoted(&second.key))));
    }
    for entry in written.iter_mut().filter(|entry| entry.value.text().is_none()) {
        entry.value.at = entry.at.clone();
    }
    written.extend(merged);
    Ok(Node::of_entries(written, at))
}

fn json_document(text: &str) -> Parsed {
    let whole: &RawValue = serde_json::from_str(text).map_err(|error| {
        let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let why = error.to_string().replace(&format!(" line {}", error.line()), "");
        Fault::syntax(lines_before.map(str::len).sum(), why)
    })?;
    json_node(whole.get(), text, 0)
}

/// serde_json gives no positions, but it does give each key and value as a slice of the `text`.
fn json_node(json: &str, text: &str, depth: usize) -> Parsed {
    let start = json.as_ptr().addr() - text.as_ptr().addr();
    if depth > limits::NESTING {
        return Err(Fault::too_deep(start));
    }
    let fault = |error: serde_json::Error| Fault::syntax(start, error.to_string());
    let inner = |raw: &RawValue| json_node(raw.get(), text, depth + 1);
    let (opening, whole) = (start..start + 1, start..start + json.len());
    match json.as_bytes().first() {
        Some(b'{') => {
            let mut entries = Vec::new();
            for (key, value) in serde_json::Deserializer::from_str(json).deserialize_map(Members).map_err(fault)? {
                let key = inner(key)?;
                entries.push(Entry { key: key.text().unwrap_or_default().into(), at: key.at, value: inner(value)? });
            }
            map(entries, Vec::new(), &opening)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(json).map_err(fault)?;
            Ok(Node::of_items(items.into_iter().map(inner).collect::<Parsed<_>>()?, &opening))
        }
        Some(b'"') => Ok(Node::of_text(&serde_json::from_str::<String>(json).map_err(fault)?, &whole)),
        Some(b'n') => Ok(Node { at: whole, shape: Shape::Null }),
        _ => Ok(Node::of_text(json, &whole)),
    }
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose()).collect()
    }
}

struct Yaml<'a> {
    events: Parser<'a, StrInput<'a>>,
    /// The parser counts characters. This has the offset of each, unless all are ASCII.
    offsets: Option<Vec<u32>>,
    /// Where the last event was.
    at: Range<usize>,
    anchors: HashMap<usize, Anchored>,
    values: usize,
    /// The greatest depth in the node that is being read.
    deepest: usize,
}

#[derive(Clone)]
struct Anchored {
    node: Node,
    values: usize,
    height: usize,
}

impl<'a> Yaml<'a> {
    /// The parser's number for a node that has no anchor.
    const NO_ANCHOR: usize = 0;

    fn new(text: &'a str) -> Self {
        let starts = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
        let offsets = (!text.is_ascii()).then(|| starts.map(|offset| offset as u32).collect());
        Self {
            events: Parser::new_from_str(text),
            offsets,
            at: 0..0,
            anchors: HashMap::default(),
            values: 0,
            deepest: 0,
        }
    }

    fn offset(&self, character: usize) -> usize {
        match &self.offsets {
            Some(offsets) => offsets.get(character).or(offsets.last()).map_or(0, |&offset| offset as usize),
            None => character,
        }
    }

    fn next(&mut self) -> Parsed<Event<'a>> {
        match self.events.next_event() {
            Some(Ok((event, span))) => {
                self.at = self.offset(span.start.index())..self.offset(span.end.index());
                Ok(event)
            }
            Some(Err(error)) => Err(Fault::syntax(self.offset(error.marker().index()), error.info())),
            None => Ok(Event::StreamEnd),
        }
    }

    fn document(mut self) -> Parsed {
        let mut document = Node::default();
        loop {
            match self.next()? {
                Event::StreamEnd => return Ok(document),
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd | Event::Nothing => {}
                event => match (&document.shape, self.node(event, 0)?) {
                    (_, Node { shape: Shape::Null, .. }) => {}
                    (Shape::Null, first) => document = first,
                    (_, second) => return Err(Fault::syntax(second.at.start, "a second document starts")),
                },
            }
        }
    }

    fn count(&mut self, values: usize, depth: usize) -> Parsed<()> {
        self.values += values;
        self.deepest = self.deepest.max(depth);
        if self.values > limits::TEMPLATE_VALUES {
            return Err(Fault::too_large(self.at.start));
        }
        if depth > limits::NESTING { Err(Fault::too_deep(self.at.start)) } else { Ok(()) }
    }

    fn node(&mut self, event: Event, depth: usize) -> Parsed {
        let (at, values_before) = (self.at.clone(), self.values);
        let deepest_outside = std::mem::take(&mut self.deepest);
        self.count(1, depth)?;
        let (node, anchor, tag) = match event {
            Event::Alias(anchor) => (self.alias(anchor, depth)?, Self::NO_ANCHOR, None),
            Event::Scalar(text, style, anchor, tag) => {
                let is_bare = style == ScalarStyle::Plain && tag.is_none();
                (scalar(&text, is_bare, at), anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (self.sequence(depth + 1)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.mapping(depth + 1)?, anchor, tag),
            _ => return Err(Fault::syntax(at.start, "the document ends too early")),
        };
        let node = in_long_form(node, tag.as_deref());
        if anchor != Self::NO_ANCHOR {
            let (values, height) = (self.values - values_before, self.deepest - depth);
            self.anchors.insert(anchor, Anchored { node: node.clone(), values, height });
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Parsed {
        let Some(Anchored { node, values, height }) = self.anchors.get(&anchor).cloned() else {
            return Err(Fault::syntax(self.at.start, "an alias refers to what contains it"));
        };
        self.count(values, depth + height)?;
        Ok(node)
    }

    fn sequence(&mut self, depth: usize) -> Parsed {
        let opening = self.at.start..self.at.start + 1;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Node::of_items(items, &opening)),
                event => items.push(self.node(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Parsed {
        let opening = self.at.start..self.at.start + 1;
        let (mut written, mut merged) = (Vec::new(), Vec::new());
        loop {
            let key: Rc<str> = match self.next()? {
                Event::MappingEnd => return map(written, merged, &opening),
                Event::Scalar(key, ..) => (*key).into(),
                _ => return Err(Fault::syntax(self.at.start, "a key is not text; quote what starts with {{")),
            };
            let at = self.at.clone();
            let event = self.next()?;
            let value = self.node(event, depth)?;
            if &*key == "<<" {
                merged.extend([&value].into_iter().chain(value.items()).flat_map(Node::entries).cloned());
            } else {
                written.push(Entry { key, at, value });
            }
        }
    }
}

fn scalar(text: &str, is_bare: bool, at: Range<usize>) -> Node {
    match text {
        "" | "~" | "null" | "Null" | "NULL" if is_bare => Node { at, shape: Shape::Null },
        "True" | "TRUE" | "False" | "FALSE" if is_bare => Node::of_text(&text.to_ascii_lowercase(), &at),
        _ => Node::of_text(text, &at),
    }
}

/// `!Sub x` is `{Fn::Sub: x}`.
fn in_long_form(node: Node, tag: Option<&Tag>) -> Node {
    match tag.filter(|tag| !tag.is_yaml_core_schema()).map(|tag| tag.suffix.as_str()) {
        None => node,
        Some(name @ ("Ref" | "Condition")) => node.under(name),
        Some(name) => node.under(&format!("Fn::{name}")),
    }
}
