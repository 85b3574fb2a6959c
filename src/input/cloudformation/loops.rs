//! `Fn::ForEach`, of the transform `AWS::LanguageExtensions`.

use super::deployment::Scope;
use super::tree::{Entry, Node, Shape};

const FOR_EACH: &str = "Fn::ForEach::";
/// The bytes of text that count as one step of work.
pub const BYTES_PER_STEP: usize = 64;

/// A loop's identifier, and one of its values.
#[derive(Clone, Copy)]
struct Binding<'a> {
    name: &'a str,
    value: &'a str,
}

impl Scope<'_> {
    /// With each loop written out. One whose collection isn't known stays as it is.
    pub fn without_loops(self, node: &Node) -> Node {
        if self.frame.template.file.text.contains(FOR_EACH) { self.expanded(node) } else { node.clone() }
    }

    fn expanded(self, node: &Node) -> Node {
        self.one_level_deeper(&node.at, || match &node.shape {
            Shape::Map(entries) => {
                let written_out = |entry: &Entry| {
                    self.repetitions(entry)
                        .unwrap_or_else(|| vec![Entry { value: self.expanded(&entry.value), ..entry.clone() }])
                };
                Node::of_entries(entries.iter().flat_map(written_out).collect(), &node.at)
            }
            Shape::List(items) => Node::of_items(items.iter().map(|item| self.expanded(item)).collect(), &node.at),
            Shape::Null | Shape::Text(_) => node.clone(),
        })
    }

    fn repetitions(self, entry: &Entry) -> Option<Vec<Entry>> {
        let ([name, collection, body], true) = (entry.value.items(), entry.key.starts_with(FOR_EACH)) else {
            return None;
        };
        let collection = self.evaluate(collection);
        let mut entries = Vec::new();
        for item in collection.items() {
            let body = self.bound(body, Binding { name: name.text()?, value: item.known()? }, false);
            entries.extend_from_slice(self.expanded(&body).entries());
        }
        Some(entries)
    }

    /// The identifier counts in keys, in `Ref`, and within `Fn::Sub`.
    fn bound(self, node: &Node, binding: Binding, is_in_sub: bool) -> Node {
        self.one_level_deeper(&node.at, || match &node.shape {
            _ if node.text_at(&["Ref"]) == Some(binding.name) => Node::of_text(binding.value, &node.at),
            Shape::Text(text) if is_in_sub => Node::of_text(&self.filled_in(text, binding, node), &node.at),
            Shape::Null | Shape::Text(_) => node.clone(),
            Shape::List(items) => {
                Node::of_items(items.iter().map(|it| self.bound(it, binding, is_in_sub)).collect(), &node.at)
            }
            Shape::Map(entries) => {
                let bound = |entry: &Entry| Entry {
                    key: self.filled_in(&entry.key, binding, node).into(),
                    at: entry.at.clone(),
                    value: self.bound(&entry.value, binding, &*entry.key == "Fn::Sub"),
                };
                Node::of_entries(entries.iter().map(bound).collect(), &node.at)
            }
        })
    }

    fn filled_in(self, text: &str, Binding { name, value }: Binding, node: &Node) -> String {
        let most_bytes = text.len() + text.matches('{').count().saturating_mul(value.len());
        if !self.spend(most_bytes / BYTES_PER_STEP, &node.at) {
            return String::new();
        }
        let alphanumeric = value.replace(|it: char| !it.is_ascii_alphanumeric(), "");
        text.replace(&format!("&{{{name}}}"), &alphanumeric).replace(&format!("${{{name}}}"), value)
    }
}
