//! Reads the properties of one resource, and keeps track of where each is, and of what isn't known or can't be read.

use std::rc::Rc;

use super::deployment::Scope;
use super::resource::Resource;
use super::schema::{self, OnChange};
use super::value::{Names, Shape, Value};
use crate::model::{Declared, Origin, Place, Text, Withheld};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::dialect::cloudformation::Type;
use crate::vocabulary::dialect::{Term, last_name, overlaps};
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::{listed, quoted};

/// The rules judge these together, so a finding on one may rest on any of the others.
const JUDGED_TOGETHER: [&[&str]; 8] = [
    &["min_pollers", "max_pollers"],
    &["function_timeout", "visibility_timeout"],
    &["batch_size", "batching_window"],
    &["function", "cluster", "topic", "queue"],
    &["starting_position", "starting_timestamp"],
    &["partitions", "replication_factor"],
    &["replication_factor", "configs"],
    &["brokers", "subnets", "instance_type", "disk_per_broker"],
];

pub struct Reader<'a> {
    pub scope: Scope<'a>,
    pub resource: &'a Resource,
    pub kind: Type,
    pub address: Address,
    pub properties: Value,
    pub origin: Origin,
    pub declared: Declared,
    /// The parameters whose defaults each setting rests on.
    pub defaults: Vec<(&'static str, Names)>,
}

impl<'a> Reader<'a> {
    pub fn new(scope: Scope<'a>, resource: &'a Resource, kind: Type) -> Self {
        let kind = if resource.event.is_some() { Type::Event } else { kind };
        let mut reader = Self {
            scope,
            resource,
            kind,
            address: scope.address(&resource.id).declared_as(kind, construct(scope, resource)),
            properties: scope.resolve(&resource.properties),
            origin: Origin::default(),
            declared: Declared::new(),
            defaults: Vec::new(),
        };
        reader.origin.block = Some(scope.span(&resource.at));
        for term in kind.terms().iter().filter(|term| term.written_on.is_none()) {
            let path = reader.path_of(term);
            let place = reader.place(path);
            reader.origin.locate(term.setting(), place);
            reader.defaults.push((term.setting(), reader.properties.defaults_at(path)));
        }
        reader
    }

    /// The value at `path`, or else the nearest thing that is written.
    fn place(&self, path: &str) -> Option<Place> {
        let nearest = self.properties.along(path).skip(1).last()?;
        Some(self.place_of(nearest, self.properties.get(path).is_some()))
    }

    fn place_of(&self, value: &Value, is_expression: bool) -> Place {
        let template = &self.scope.frame.template;
        let default = value.defaults.first().and_then(|name| template.parameter(name)?.get("Default"));
        Place {
            at: value.at.clone().unwrap_or_else(|| self.scope.span(&self.resource.at)),
            from: default.map(|default| template.span(&default.at)),
            is_expression,
        }
    }

    /// For a setting whose `value` is a property of another resource.
    pub fn locate_elsewhere(&mut self, setting: &'static str, value: &Value) {
        self.origin.locate(setting, value.at.as_ref().map(|_| self.place_of(value, true)));
        self.defaults.push((setting, value.defaults.clone()));
    }

    /// For a fault that the model can't hold, so that no rule would see it.
    pub fn report(&mut self, path: &str, fault: Diagnostic) {
        let term = self.kind.terms().iter().find(|term| term.paths.contains(&path));
        let fault = self.place(path).iter().fold(fault, |fault, place| place.point(fault));
        self.origin.faults.push((term.map_or("", Term::setting), fault));
    }

    /// What CloudFormation checks before it calls any service.
    pub fn check_properties(&mut self) {
        let schema = schema::properties(self.kind);
        for path in schema.required {
            if self.properties.get(path).is_none() {
                self.report(
                    path,
                    Diagnostic::error(Code::MissingAttribute, format!("`{}` is required", last_name(path))),
                );
            }
        }
        if self.scope.frame.template.macros().is_empty() {
            let mut faults = Vec::new();
            find_unknown_properties(&self.properties, "", schema.all, &mut faults);
            self.origin.faults.extend(faults.into_iter().map(|fault| ("", fault)));
        }
    }

    /// Keeps each property that the next update must compare, and that the settings don't hold as it is written.
    pub fn declare_properties(&mut self) {
        for &(path, on_change) in schema::properties(self.kind).all {
            let Some(value) = self.properties.get(path) else { continue };
            let is_modelled = self.kind.terms().iter().any(|term| term.paths.iter().any(|it| overlaps(it, path)));
            let is_kept = match on_change {
                OnChange::Replace | OnChange::Ignore => true,
                OnChange::Update => !is_modelled || path.starts_with("ConfigurationInfo"),
                OnChange::PassOver => false,
            };
            if is_kept {
                self.declared.entry(path.to_owned()).or_insert_with(|| value.to_data());
                let place = self.place(path);
                self.origin.locate(path, place);
            }
        }
    }

    /// Has each finding say which defaults it rests on. `of_existence` decide whether there is such a resource at all.
    pub fn note_defaults(&mut self, of_existence: &Names) -> Names {
        let of = |settings: &dyn Fn(&str) -> bool| -> Names {
            let own = self.defaults.iter().filter(|(setting, _)| settings(setting)).flat_map(|(_, names)| names);
            own.chain(of_existence).cloned().collect()
        };
        let all = of(&|_| true);
        if all.is_empty() {
            return all;
        }
        let mut assumptions = vec![("", all.clone())];
        for &(setting, _) in &self.defaults {
            let is_related = |other: &str| {
                other == setting
                    || JUDGED_TOGETHER.iter().any(|group| group.contains(&setting) && group.contains(&other))
            };
            assumptions.push((setting, of(&is_related)));
        }
        for (setting, names) in assumptions.into_iter().filter(|(_, names)| !names.is_empty()) {
            let remark = format!(
                "this rests on the default of {}, which may not be what is deployed: say what is with --var",
                listed(names.iter().map(|name| format!("the parameter {name}")), "and")
            );
            self.origin.assumptions.push((setting, remark));
        }
        all
    }
}

/// Values. A `setting` is our name for one.
impl Reader<'_> {
    fn path_of(&self, term: &'static Term) -> &'static str {
        term.paths.iter().copied().find(|path| self.properties.get(path).is_some()).unwrap_or(term.usual_path())
    }

    /// Where this resource has a setting, or would have it.
    pub fn path(&self, setting: &'static str) -> &'static str {
        self.kind.terms().iter().find(|term| term.is_for(setting)).map_or(setting, |term| self.path_of(term))
    }

    pub fn value(&self, setting: &'static str) -> Option<&Value> {
        self.properties.get(self.path(setting))
    }

    /// What is in a list. Anything else there is reported.
    pub fn items(&mut self, setting: &'static str) -> Vec<Value> {
        match self.value(setting) {
            Some(value @ Value { shape: Shape::Known(_) | Shape::Map(_), .. }) => {
                let only = value.clone();
                self.refuse(setting, message!("{} must be a list", self.name(setting)));
                vec![only]
            }
            value => value.map_or(&[][..], Value::items).to_vec(),
        }
    }

    pub fn text(&mut self, setting: &'static str) -> Option<Text> {
        self.scalar(setting, &self.value(setting)?.clone()).map(Value::to_text)
    }

    fn scalar<'v>(&mut self, setting: &'static str, value: &'v Value) -> Option<&'v Value> {
        if value.scalar().is_none() {
            self.refuse(setting, message!("{} must be one value, and not a list or a map", self.name(setting)));
            return None;
        }
        Some(value)
    }

    /// Notes that a setting holds only a fallback, since its `value` isn't known.
    pub fn withhold(&mut self, setting: &'static str, value: &Value) {
        self.origin.withheld.push((setting, Withheld::Unknown));
        self.declared.insert(self.path(setting).to_owned(), value.to_data());
    }

    /// `None` if it is unset or isn't known, or isn't `expected`, which is reported.
    pub fn parsed<T>(
        &mut self,
        setting: &'static str,
        expected: &str,
        parse: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        self.parsed_in(setting, &self.value(setting)?.clone(), expected, parse)
    }

    /// For a setting whose `value` may be a property of another resource.
    pub fn parsed_in<T>(
        &mut self,
        setting: &'static str,
        value: &Value,
        expected: &str,
        parse: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let value = self.scalar(setting, value)?;
        let parsed = value.known().and_then(|_| parse(value));
        if parsed.is_none() {
            self.withhold(setting, value);
            if let Some(text) = value.known() {
                self.refuse(setting, message!("{} is {}, and must be {expected}", self.name(setting), quoted(text)));
            }
        }
        parsed
    }

    pub fn count(&mut self, setting: &'static str) -> Option<u32> {
        self.parsed(setting, "a whole number, from 0", whole_number)
    }

    /// For a number of which −1 means that there is no limit.
    pub fn limit(&mut self, setting: &'static str) -> Option<u32> {
        if self.value(setting).and_then(Value::known) == Some("-1") { None } else { self.count(setting) }
    }

    pub fn flag(&mut self, setting: &'static str) -> Option<bool> {
        self.parsed(setting, "true or false", Value::is_true)
    }

    /// One of a few words, each with what it means.
    pub fn word<T: Copy>(&mut self, setting: &'static str, words: &[(&str, T)]) -> Option<T> {
        let expected = listed(words.iter().map(|(word, _)| word), "or");
        self.parsed(setting, &expected, |value| {
            words.iter().find(|(word, _)| value.known() == Some(word)).map(|it| it.1)
        })
    }

    /// What each item of a list means, or its `field`. An item that isn't known is left out.
    pub fn each<T>(&mut self, setting: &'static str, field: Option<&str>, parse: fn(&str) -> Option<T>) -> Vec<T> {
        let mut meanings = Vec::new();
        for item in self.items(setting).iter().filter(|item| !item.has_symbol()) {
            let word = field.and_then(|field| item.get(field)).unwrap_or(item);
            match word.known().and_then(parse) {
                Some(meaning) => meanings.push(meaning),
                None => self.refuse(setting, message!("{} can't have {}", self.name(setting), quoted(&word.written()))),
            }
        }
        meanings
    }

    fn name(&self, setting: &'static str) -> Message {
        format!("`{}`", self.kind.term(setting).map_or(last_name(setting), Term::name)).into()
    }

    fn refuse(&mut self, setting: &'static str, message: Message) {
        self.report(self.path(setting), Diagnostic::error(Code::InvalidValue, message));
    }
}

pub fn whole_number(value: &Value) -> Option<u32> {
    let text = value.known()?.trim();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

/// `Shop/Worker/Resource (lib/app.js:12)`
fn construct(scope: Scope, resource: &Resource) -> Option<Rc<str>> {
    let cdk = scope.frame.stack.cdk.as_deref();
    let noted = || cdk?.constructs.get(&*resource.id).map(String::as_str);
    let path = resource.attributes.text_at(&["Metadata", "aws:cdk:path"]).or_else(noted)?;
    Some(match cdk.and_then(|cdk| cdk.lines.get(path)) {
        Some(line) => format!("{path} ({line})").into(),
        None => path.into(),
    })
}

/// One that looks like no slip of the pen may be newer than brokerplan, so it is only a warning.
fn find_unknown_properties(block: &Value, prefix: &str, all: &[(&str, OnChange)], faults: &mut Vec<Diagnostic>) {
    let siblings = || all.iter().filter_map(|(path, _)| path.strip_prefix(prefix)?.split('.').next());
    for (key, value) in block.fields().filter(|(key, value)| value.is_set() && !key.starts_with("Fn::")) {
        if siblings().any(|name| name == &**key) {
            let inner = format!("{prefix}{key}.");
            if !all.iter().any(|(path, _)| path.starts_with(&inner)) {
                continue;
            }
            if matches!(value.shape, Shape::Known(_) | Shape::List(_)) {
                faults.push(Diagnostic::error(Code::InvalidValue, format!("`{key}` must be a map")).at(&value.at));
            }
            find_unknown_properties(value, &inner, all, faults);
            continue;
        }
        let fault = match did_you_mean(key, siblings()) {
            Some(help) => Diagnostic::error(
                Code::UnknownAttribute,
                format!("CloudFormation will refuse the property {}", quoted(key)),
            )
            .help(help),
            None => Diagnostic::warning(
                Code::UnknownAttribute,
                format!("brokerplan doesn't know the property {}", quoted(key)),
            )
            .help("remove it, unless AWS has added it lately: CloudFormation refuses what it doesn't know"),
        };
        faults.push(fault.at(&value.at));
    }
}
