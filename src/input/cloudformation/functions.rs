//! Expressions: the intrinsic functions, conditions and dynamic references.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::deployment::Scope;
use super::loops::BYTES_PER_STEP;
use super::template::SECRET_REFERENCES;
use super::tree::{self, Node};
use super::value::{Names, Shape, Value};
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::naming::fingerprint;
use crate::vocabulary::phrases::quoted;

const DYNAMIC_REFERENCE: &str = "{{resolve:";

impl Scope<'_> {
    /// The value that a resource gets. CloudFormation resolves dynamic references last, once they are put together.
    pub fn resolve(self, node: &Node) -> Value {
        let mut value = self.evaluate(node);
        mark_dynamic_references(&mut value);
        value
    }

    pub fn evaluate(self, node: &Node) -> Value {
        let mut value = self.one_level_deeper(&node.at, || match (&node.shape, node.call()) {
            (_, Some((name, argument))) => {
                let (mut value, defaults) = self.noting_defaults(|| self.call(name, argument, node));
                value.defaults.extend(defaults);
                value
            }
            (tree::Shape::Null, _) => Value::default(),
            (tree::Shape::Text(text), _) => Value::of(&**text),
            (tree::Shape::List(items), _) => {
                Shape::List(items.iter().map(|item| self.evaluate(item)).filter(Value::is_set).collect()).into()
            }
            (tree::Shape::Map(entries), _) => {
                Shape::Map(entries.iter().map(|entry| (entry.key.clone(), self.evaluate(&entry.value))).collect())
                    .into()
            }
        });
        self.spend(value.scalar().map_or(0, str::len) / BYTES_PER_STEP, &node.at);
        // A short scalar inside a call, such as the name after `!Ref`, is a better place than the key before it.
        let at = node
            .call()
            .filter(|(_, argument)| argument.text().is_some())
            .map_or(&node.at, |(_, argument)| &argument.at);
        value.at = Some(self.span(at));
        value
    }

    /// With the parameters whose defaults `work` used. They count for the expression around it too.
    pub fn noting_defaults<T>(self, work: impl FnOnce() -> T) -> (T, Names) {
        let outer = self.deployment.defaults.take();
        let result = work();
        let used = self.deployment.defaults.replace(outer);
        self.deployment.defaults.borrow_mut().extend(used.iter().cloned());
        (result, used)
    }

    fn call(self, name: &str, argument: &Node, node: &Node) -> Value {
        let result = match (name, argument.items()) {
            ("Ref" | "Fn::Sub", _) if matches!(argument.shape, tree::Shape::Null) => Some(
                self.fault(&node.at, Diagnostic::error(Code::InvalidExpression, format!("`{name}` needs a value"))),
            ),
            ("Ref", []) => self.evaluate(argument).known().map(|name| self.reference(name, &argument.at)),
            ("Fn::GetAtt", _) => {
                let whole = self.evaluate(argument);
                let whole = if whole.scalar().is_some() { whole } else { Value::concat(whole.items(), ".") };
                whole.known().and_then(|it| it.split_once('.')).map(|(id, name)| self.attribute(id, name, &argument.at))
            }
            ("Fn::If", [condition, yes, no]) => condition.text().map(|name| self.choose(name, condition, [yes, no])),
            ("Fn::Sub", []) => argument.text().map(|text| self.substitute(text, &Node::default(), argument)),
            ("Fn::Sub", [text, variables]) => text.text().map(|it| self.substitute(it, variables, text)),
            ("Fn::Join", [separator, list]) => self.join(&self.evaluate(separator), &self.evaluate(list), node),
            ("Fn::Split", [separator, text]) => self.split(&self.evaluate(separator), &self.evaluate(text), node),
            ("Fn::Select", [index, list]) => self.select(&self.evaluate(index), self.evaluate(list), node),
            ("Fn::FindInMap", [_, _, _, fallback @ ..]) => self.find_in_map(argument, fallback.first()),
            ("Fn::Base64", []) => {
                let text = self.resolve(argument);
                Some(text.known().map_or_else(|| text.encoded(), |text| Value::of(STANDARD.encode(text))))
            }
            ("Fn::ImportValue", []) => Some(self.import(&self.evaluate(argument))),
            ("Fn::Length", _) => match self.evaluate(argument).shape {
                Shape::List(items) => Some(Value::of(items.len().to_string())),
                _ => None,
            },
            ("Fn::ToJsonString", _) => Some(Value::concat([&self.evaluate(argument)], "")),
            ("Fn::Equals" | "Fn::And" | "Fn::Or" | "Fn::Not", _) => {
                self.truth(node).map(|it| Value::of(it.to_string()))
            }
            ("Ref" | "Fn::If" | "Fn::Sub" | "Fn::Join" | "Fn::Split" | "Fn::Select" | "Fn::FindInMap", _) => {
                let error =
                    Diagnostic::error(Code::InvalidExpression, format!("`{name}` doesn't take these arguments"));
                Some(self.fault(&node.at, error))
            }
            _ => None,
        };
        result.unwrap_or_else(|| {
            let name = name.trim_start_matches("Fn::");
            Value::symbol(format!("{name} {}", self.tentatively(|| self.resolve(argument)).written()))
        })
    }

    /// For what CloudFormation may never evaluate, so that nothing in it is a fault.
    fn tentatively<T>(self, work: impl FnOnce() -> T) -> T {
        let earlier = self.deployment.faults.take();
        let result = work();
        self.deployment.faults.replace(earlier);
        result
    }

    fn choose(self, condition: &str, node: &Node, branches: [&Node; 2]) -> Value {
        if let Some(holds) = self.condition(condition, node) {
            return self.evaluate(branches[usize::from(!holds)]);
        }
        let [yes, no] = self.tentatively(|| branches.map(|branch| self.resolve(branch)));
        if yes.to_data() == no.to_data() {
            return yes;
        }
        let shown = |value: &Value| if value.is_set() { value.written() } else { "nothing".to_owned() };
        Value::symbol(format!("if {condition} then {} else {}", shown(&yes), shown(&no)))
    }

    fn substitute(self, text: &str, variables: &Node, node: &Node) -> Value {
        let mut parts = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${")
            && let Some((name, after)) = after.split_once('}')
            && self.spend(1 + parts.last().and_then(Value::scalar).map_or(0, str::len) / BYTES_PER_STEP, &node.at)
        {
            parts.push(Value::of(before));
            parts.push(match (name.strip_prefix('!'), variables.get(name)) {
                (Some(literal), _) => Value::of(format!("${{{literal}}}")),
                (None, Some(variable)) => self.evaluate(variable),
                (None, None) => match name.trim().split_once('.') {
                    Some((id, attribute)) => self.attribute(id, attribute, &node.at),
                    None => self.reference(name.trim(), &node.at),
                },
            });
            rest = after;
        }
        parts.push(Value::of(rest));
        Value::concat(&parts, "")
    }

    fn join(self, separator: &Value, list: &Value, node: &Node) -> Option<Value> {
        let (separator, Shape::List(items)) = (separator.known()?, &list.shape) else { return None };
        let has_room = self.spend(items.len().saturating_mul(separator.len()) / BYTES_PER_STEP, &node.at);
        has_room.then(|| Value::concat(items, separator))
    }

    fn split(self, separator: &Value, text: &Value, node: &Node) -> Option<Value> {
        let (separator, text) = (separator.known().filter(|it| !it.is_empty())?, text.known()?);
        let is_whole = !text.contains(DYNAMIC_REFERENCE) && self.spend(text.matches(separator).count(), &node.at);
        is_whole.then(|| Shape::List(text.split(separator).map(Value::of).collect()).into())
    }

    fn select(self, index: &Value, list: Value, node: &Node) -> Option<Value> {
        let (index, Shape::List(items)) = (index.known()?.trim().parse::<usize>().ok()?, list.shape) else {
            return None;
        };
        let message = format!("`Fn::Select` takes item {index}, counted from 0, of a list of {}", items.len());
        let missing = || self.fault(&node.at, Diagnostic::error(Code::InvalidExpression, message));
        Some(items.into_iter().nth(index).unwrap_or_else(missing))
    }

    fn find_in_map(self, argument: &Node, fallback: Option<&Node>) -> Option<Value> {
        let keys: Vec<Value> = argument.items().iter().take(3).map(|key| self.evaluate(key)).collect();
        let absent = Node::default();
        let mut found = self.frame.template.root.get("Mappings").unwrap_or(&absent);
        for (depth, key) in keys.iter().enumerate() {
            if found.get("Fn::Transform").is_some() {
                return None;
            }
            let Some(key) = key.known() else { return Some(self.any_of(found, &keys[depth..])) };
            match (found.get(key), fallback.and_then(|it| it.get("DefaultValue"))) {
                (Some(inner), _) => found = inner,
                (None, Some(default)) => return Some(self.evaluate(default)),
                (None, None) => {
                    let error =
                        Diagnostic::error(Code::UnknownReference, format!("`Fn::FindInMap` finds no {}", quoted(key)));
                    let help = did_you_mean(key, found.entries().iter().map(|entry| &*entry.key));
                    return Some(self.fault(&argument.at, error.help_if(help)));
                }
            }
        }
        Some(self.evaluate(found))
    }

    /// What `keys` may find in `map`, where the first isn't known. The symbol changes if any of those values does.
    fn any_of(self, map: &Node, keys: &[Value]) -> Value {
        let last = keys.get(1).and_then(Value::known);
        let rows = map
            .entries()
            .iter()
            .filter_map(|row| Some((&row.key, last.map_or(Some(&row.value), |it| row.value.get(it))?)));
        let choices = Value::from(Shape::Map(rows.map(|(key, node)| (key.clone(), self.resolve(node))).collect()));
        let mut values = choices.fields().map(|(_, value)| value);
        match values.next() {
            Some(first)
                if keys.len() <= 1 + usize::from(last.is_some())
                    && values.all(|it| it.to_data() == first.to_data()) =>
            {
                first.clone()
            }
            _ => Value::symbol(format!("{} in {}", Value::concat(keys, ".").written(), choices.written())),
        }
    }

    /// `None` if it can't be known.
    pub fn condition(self, name: &str, mention: &Node) -> Option<bool> {
        if let Some((holds, defaults)) = self.frame.decided.borrow().get(name) {
            self.deployment.defaults.borrow_mut().extend(defaults.iter().cloned());
            return *holds;
        }
        let Some(definition) = self.frame.conditions.get(name) else {
            let names = self.frame.conditions.entries().iter().map(|entry| &*entry.key);
            if self.frame.template.macros().is_empty() && !names.clone().any(|name| name.starts_with("Fn::")) {
                let error =
                    Diagnostic::error(Code::UnknownReference, format!("there is no condition {}", quoted(name)));
                self.fault(&mention.at, error.help_if(did_you_mean(name, names)));
            }
            return None;
        };
        let (holds, defaults) = self.noting_defaults(|| self.truth(definition));
        self.frame.decided.borrow_mut().insert(name.to_owned(), (holds, defaults));
        holds
    }

    fn truth(self, node: &Node) -> Option<bool> {
        self.one_level_deeper(&node.at, || {
            if let Some(name) = node.text_at(&["Condition"]) {
                return self.condition(name, node);
            }
            match node.call().map(|(name, argument)| (name, argument.items())) {
                Some(("Fn::Not", [inner])) => self.truth(inner).map(|holds| !holds),
                Some((name @ ("Fn::And" | "Fn::Or"), operands)) => {
                    let decisive = name == "Fn::Or";
                    let truths: Vec<Option<bool>> = operands.iter().map(|operand| self.truth(operand)).collect();
                    if truths.contains(&Some(decisive)) {
                        Some(decisive)
                    } else {
                        (!truths.contains(&None)).then_some(!decisive)
                    }
                }
                Some(("Fn::Equals", [one, other])) => {
                    let saw_secrets = self.deployment.sees_secrets.replace(true);
                    // A fault could quote a secret.
                    let [one, other] = self.tentatively(|| [one, other].map(|side| self.evaluate(side)));
                    self.deployment.sees_secrets.set(saw_secrets);
                    let is_same = one.written() == other.written();
                    (is_same || !(one.has_symbol() || other.has_symbol())).then_some(is_same)
                }
                Some(("Fn::Not" | "Fn::Equals", _)) => None,
                _ => self.evaluate(node).is_true(),
            }
        })
    }
}

/// Text with a dynamic reference isn't known. A reference to a secret is not even shown.
fn mark_dynamic_references(value: &mut Value) {
    match &mut value.shape {
        Shape::Known(text) | Shape::Symbolic(text) if text.contains(DYNAMIC_REFERENCE) => {
            let mut marked = String::new();
            let mut rest = text.as_str();
            while let Some(start) = rest.find(DYNAMIC_REFERENCE) {
                let end = rest[start..].find("}}").map_or(rest.len(), |length| start + length + "}}".len());
                let reference = &rest[start..end];
                let what = match SECRET_REFERENCES.iter().any(|it| reference.contains(it)) {
                    true => format!("secret {}", fingerprint(reference)),
                    false => reference[DYNAMIC_REFERENCE.len()..].trim_end_matches('}').to_owned(),
                };
                marked += &format!("{}${{{what}}}", &rest[..start]);
                rest = &rest[end..];
            }
            value.shape = Shape::Symbolic(marked + rest);
        }
        Shape::List(items) => items.iter_mut().for_each(mark_dynamic_references),
        Shape::Map(fields) => fields.values_mut().for_each(mark_dynamic_references),
        Shape::Unset | Shape::Known(_) | Shape::Symbolic(_) => {}
    }
}
