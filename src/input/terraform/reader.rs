//! Reads one side of one of Terraform's resources, and keeps track of what is withheld or can't be read.

use foldhash::HashSet;

use super::configuration::Block;
use super::instance::{Instance, Side, Type};
use super::places::Places;
use super::references::{Found, References, Scope};
use super::value::Value;
use crate::model::{Data, Lifecycle, Origin, Place, Resource, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Severity};
use crate::vocabulary::dialect::short_name;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::quoted;

/// A reference that may mean more resources than this says too little to be worth comparing them all.
const MOST_REFERENTS: usize = 500;

/// What reading leaves behind, besides the resources. It is all about the estate after the change.
#[derive(Default)]
pub struct Notes {
    pub findings: Vec<Diagnostic>,
    /// Settings that are withheld, but whose references gave the rules all that they need.
    pub followed: HashSet<(Address, &'static str)>,
}

pub struct Reader<'r, 'a> {
    pub instance: &'a Instance,
    pub side: Side,
    pub values: &'a Value,
    pub origin: Origin,
    pub references: &'r References<'a>,
    scope: Option<Scope<'a>>,
    notes: Notes,
}

impl<'r, 'a> Reader<'r, 'a> {
    /// `None` if the resource doesn't exist on that side.
    pub fn new(instance: &'a Instance, side: Side, references: &'r References<'a>) -> Option<Self> {
        let values = instance.values(side)?;
        let scope = references.scope_of(instance.address.as_str());
        Some(Self { instance, side, values, origin: Origin::default(), references, scope, notes: Notes::default() })
    }

    /// For another resource, on the same side.
    pub fn of(&self, other: &'a Instance) -> Option<Self> {
        Self::new(other, self.side, self.references)
    }

    /// Its tag or label `owner`, or else `team`, in any case. `tags_all` and `terraform_labels` add the provider's own.
    pub fn owner(&self) -> Option<String> {
        let tags = || {
            ["tags", "labels", "tags_all", "terraform_labels"].into_iter().flat_map(|map| self.values.at(map).fields())
        };
        let tag = |wanted: &str| {
            tags().filter(|(key, _)| key.eq_ignore_ascii_case(wanted)).find_map(|(_, value)| value.known(""))
        };
        tag("owner").or_else(|| tag("team")).map(str::to_owned)
    }

    pub fn into_resource<R: Resource>(mut self, spec: R::Spec, notes: &mut Notes) -> R {
        self.locate();
        self.origin.provider.is_created_first = self.instance.is_created_first;
        if self.side == Side::After {
            notes.findings.extend(self.notes.findings);
            notes.followed.extend(self.notes.followed);
        }
        R::declared(spec, Lifecycle::default(), self.origin)
    }

    /// The files hold what comes after the change. What goes may still have a block there, if only its key went.
    fn locate(&mut self) {
        let Some(places) = Places::of(self.instance, self.references) else { return };
        self.origin.block = places.header();
        if self.side == Side::Before || self.origin.block.is_none() {
            return;
        }
        for term in self.instance.kind.terms().iter().filter(|term| term.written_on.is_none()) {
            self.origin.locate(term.setting(), places.find(term.paths));
        }
        for path in self.instance.replacing_arguments() {
            let place = places.find(&[&path]);
            self.origin.locate(path, place);
        }
    }

    /// For a setting that is an argument of `other`.
    pub fn locate_on(&mut self, setting: &'static str, other: &'a Instance) {
        if self.side == Side::After
            && let Some(term) = self.instance.kind.term(setting)
            && let Some(places) = Places::of(other, self.references)
        {
            self.origin.locate(setting, places.find(term.paths).or_else(|| places.header().map(Place::near)));
        }
    }

    /// For a fault that the model can't hold, so that no rule would see it.
    pub fn report(&mut self, path: &str, mut finding: Diagnostic) {
        if self.instance.action.is_none() {
            finding.existing = true;
            finding.severity = Severity::Warning;
        }
        if let Some(places) = Places::of(self.instance, self.references) {
            let place = places.find(&[path]).or_else(|| places.header().map(Place::near));
            finding = place.iter().fold(finding, |finding, place| place.point(finding));
        }
        self.notes.findings.push(finding.about(&self.instance.address));
    }

    pub fn note_followed(&mut self, setting: &'static str) {
        self.notes.followed.insert((self.instance.address.clone(), setting));
    }
}

/// References.
impl<'r, 'a> Reader<'r, 'a> {
    pub fn block(&self) -> Option<&'a Block> {
        self.scope.as_ref()?.block
    }

    pub fn expression(&self, path: &str) -> &'a Data {
        self.block().map_or(&Data::Null, |block| block.expression(path))
    }

    /// What the expression at `path` refers to.
    pub fn follow(&self, path: &str) -> Found<'r, 'a> {
        self.follow_expression(self.expression(path))
    }

    pub fn follow_expression(&self, expression: &'a Data) -> Found<'r, 'a> {
        match &self.scope {
            Some(scope) => self.references.follow(scope, expression),
            None => Found::default(),
        }
    }

    /// Each resource of this type that was found, once. Empty if there may be others.
    pub fn among(&self, found: &Found<'r, 'a>, kind: Type) -> Vec<&'a Instance> {
        let of_kind = found.targets.iter().filter(|instances| instances.first().is_some_and(|it| it.kind == kind));
        let mut referents: Vec<&Instance> = of_kind.copied().flatten().copied().take(MOST_REFERENTS + 1).collect();
        if found.is_partial || referents.len() > MOST_REFERENTS {
            return Vec::new();
        }
        referents.retain(|instance| instance.values(self.side).is_some());
        referents.order_by_key(|instance| &instance.address);
        referents.dedup_by_key(|instance| &instance.address);
        referents
    }

    /// The resources of this type that `path` may refer to.
    pub fn referents(&self, path: &str, kind: Type) -> Vec<&'a Instance> {
        self.among(&self.follow(path), kind)
    }

    /// The one resource of this type that `path` refers to.
    pub fn referent(&self, path: &str, kind: Type) -> Option<Self> {
        match self.referents(path, kind)[..] {
            [only] => self.of(only),
            _ => None,
        }
    }

    /// The resources that the value at `path` names or, while it is unknown, those that it refers to.
    pub fn named_at(&self, path: &str, kind: Type) -> Vec<&'a Instance> {
        match self.values.known(path) {
            Some(name) => self.references.named(self.side, kind, name),
            None if self.values.is_unknown(path) => self.referents(path, kind),
            None => Vec::new(),
        }
    }
}

/// Values. A `setting` is our name for one, or the provider's.
impl<'a> Reader<'_, 'a> {
    /// Where this resource has a setting, or would have it.
    pub fn path(&self, setting: &'static str) -> &'static str {
        let Some(term) = self.instance.kind.term(setting) else { return setting };
        let written = || term.paths.iter().copied().find(|path| !self.expression(path).is_null());
        self.values.path_of(term).or_else(written).unwrap_or(term.usual_path())
    }

    pub fn value(&self, setting: &'static str) -> &'a Value {
        self.values.at(self.path(setting))
    }

    pub fn text(&self, setting: &'static str) -> Option<Text> {
        self.value(setting).text("")
    }

    /// For an attribute that always has a value.
    pub fn required_text(&self, setting: &'static str) -> Text {
        self.value(setting).required_text("")
    }

    pub fn known(&self, setting: &'static str) -> Option<&'a str> {
        self.value(setting).known("")
    }

    /// An attribute that the provider computes is unknown at creation even where nobody wrote it. Then it is unset.
    pub fn is_left_out(&self, setting: &'static str) -> bool {
        let path = self.path(setting);
        self.values.is_unknown(path) && self.expression(path).get("references").is_none()
    }

    /// For an attribute that the provider computes.
    pub fn computed_text(&self, setting: &'static str) -> Option<Text> {
        if self.is_left_out(setting) { None } else { self.text(setting) }
    }

    /// If Terraform withholds a value that was written for `setting`, notes that and gives true.
    pub fn note_if_withheld(&mut self, setting: &'static str) -> bool {
        let Some(reason) = self.value(setting).why_withheld("") else { return false };
        if self.is_left_out(setting) {
            return false;
        }
        self.origin.withheld.push((setting, reason));
        true
    }

    /// `None` if `value` is unset or withheld, or is not `expected`, which is reported.
    fn checked<T>(&mut self, setting: &'static str, value: &Value, expected: &str, read: Option<T>) -> Option<T> {
        if read.is_none() && !value.is_unset() && !value.has_withheld_part() {
            let path = self.path(setting);
            let shown = value.text("").map_or("a collection".to_owned(), |text| quoted(&text.to_string()));
            let message = format!("`{}` is {shown}, and must be {expected}", short_name(path));
            self.report(path, Diagnostic::error(Code::InvalidValue, message));
        }
        read
    }

    pub fn integer(&mut self, setting: &'static str) -> Option<i64> {
        self.integer_in(setting, self.value(setting))
    }

    /// For a setting whose `value` may be an argument of another resource.
    pub fn integer_in(&mut self, setting: &'static str, value: &Value) -> Option<i64> {
        self.checked(setting, value, "a whole number", value.integer(""))
    }

    /// `None` if it is unset, or withheld.
    pub fn count(&mut self, setting: &'static str) -> Option<u32> {
        self.note_if_withheld(setting);
        self.integer(setting)?;
        self.value(setting).count("")
    }

    /// For a number of which 0 and −1 mean that it is unset.
    pub fn positive(&mut self, setting: &'static str) -> Option<u32> {
        if let Some(number @ ..-1) = self.value(setting).integer("") {
            let path = self.path(setting);
            let message = format!("`{}` is {number}, and can't be negative", short_name(path));
            self.report(path, Diagnostic::error(Code::InvalidValue, message));
        }
        self.count(setting).filter(|&number| number > 0)
    }

    pub fn flag(&mut self, setting: &'static str) -> Option<bool> {
        self.note_if_withheld(setting);
        let value = self.value(setting);
        self.checked(setting, value, "true or false", value.flag(""))
    }

    /// For text that becomes a keyword or a time, which can't hold a withheld value. One that isn't known to brokerplan
    /// may be newer than it, so that is only a warning.
    pub fn parsed<T>(&mut self, setting: &'static str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.parsed_in(setting, self.value(setting), parse)
    }

    /// Like [`Self::parsed`], for `field` of each element of a list.
    pub fn each_parsed<T>(&mut self, setting: &'static str, field: &str, parse: fn(&str) -> Option<T>) -> Vec<T> {
        self.value(setting).items("").iter().filter_map(|item| self.parsed_in(setting, item.at(field), parse)).collect()
    }

    fn parsed_in<T>(&mut self, setting: &'static str, value: &Value, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let text = self.checked(setting, value, "text", value.known(""))?;
        let parsed = parse(text);
        if parsed.is_none() {
            let path = self.path(setting);
            let message =
                format!("brokerplan doesn't know {} for `{}`, and ignores it", quoted(text), short_name(path));
            self.report(path, Diagnostic::warning(Code::InvalidValue, message));
        }
        parsed
    }
}
