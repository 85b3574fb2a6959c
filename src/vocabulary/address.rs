//! The name of a resource in plans and in the state, spelled as Terraform spells it, or as a logical id.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use foldhash::fast::FixedState;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::naming::first_free;
use super::template_type::TemplateType;

const MODULE: &str = "module";
const EXTERNAL: &str = "external";
const DEPARTING_SUFFIX: &str = " (old)";

/// For example `module.team.topic.all["orders"]`, or `shop/kafka_topic.orders` in the Terraform root `shop`.
#[derive(Clone, JsonSchema)]
#[schemars(with = "String")]
pub struct Address(Rc<Parsed>);

/// The text, `QUALIFIER/MODULES.KIND.LABEL[KEY]`, and where each piece is in it. Any but the label may be empty.
struct Parsed {
    written: Box<str>,
    /// The first bytes of `written`, as a number that sorts as they do. It settles most comparisons.
    head: u128,
    hash: u64,
    role: Role,
    qualifier: Range<usize>,
    modules: Range<usize>,
    kind: Range<usize>,
    label: Range<usize>,
    key: Range<usize>,
    declaration: Option<Declaration>,
}

/// What a logical id doesn't spell. It is no part of the address's identity.
#[derive(Clone)]
pub struct Declaration {
    pub kind: TemplateType,
    /// Where it is in the app, if the CDK wrote it.
    pub construct: Option<Rc<str>>,
}

impl Parsed {
    fn new(written: &str) -> Self {
        let own = written.strip_suffix(DEPARTING_SUFFIX).unwrap_or(written);
        let first_word = own.split(['.', '[']).next().unwrap_or_default();
        let (qualifier, path_start) = first_word.rfind('/').map_or((0..0, 0), |slash| (0..slash, slash + 1));

        let parts = Address::parts(&own[path_start..]);
        let mut block = &parts[..];
        let mut kind_start = path_start;
        while let [MODULE, call, inner @ ..] = block
            && !inner.is_empty()
        {
            kind_start += MODULE.len() + call.len() + "..".len();
            block = inner;
        }
        let (kind, label_start) = match block {
            [kind, _, ..] => (kind_start..kind_start + kind.len(), kind_start + kind.len() + 1),
            _ => (kind_start..kind_start, kind_start),
        };
        let key_start = match block.last().and_then(|last| last.find('[').map(|bracket| last.len() - bracket)) {
            Some(key_length) => own.len() - key_length,
            None => own.len(),
        };
        let role = if own.len() < written.len() {
            Role::Departing
        } else if kind_start == path_start && &own[kind.clone()] == EXTERNAL {
            Role::External
        } else {
            Role::Resource
        };
        let mut head = [0; size_of::<u128>()];
        head.iter_mut().zip(written.bytes()).for_each(|(place, byte)| *place = byte);
        Self {
            written: written.into(),
            head: u128::from_be_bytes(head),
            hash: FixedState::default().hash_one(written),
            role,
            qualifier,
            modules: path_start..kind_start.saturating_sub(1).max(path_start),
            kind,
            label: label_start..key_start,
            key: key_start..own.len(),
            declaration: None,
        }
    }
}

/// What an address stands for. Only this file knows how each is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// A block of ours or of Terraform's, or a module.
    Resource,
    /// A cluster that Terraform's resources use, but that has no block anywhere: `external.NAME`.
    External,
    /// A resource that goes while another takes over its address: `ADDRESS (old)`.
    Departing,
}

/// What tells apart the instances of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstanceKey {
    Only,
    Index(usize),
    Name(Rc<str>),
}

impl Address {
    /// Reads an address as it is written. No block's address can be spelled like those of the other roles.
    pub fn new(written: &str) -> Self {
        Self(Rc::new(Parsed::new(written)))
    }

    /// For a resource of a template.
    pub fn declared_as(&self, kind: TemplateType, construct: Option<Rc<str>>) -> Self {
        Self(Rc::new(Parsed { declaration: Some(Declaration { kind, construct }), ..Parsed::new(self.as_str()) }))
    }

    pub fn declaration(&self) -> Option<&Declaration> {
        self.0.declaration.as_ref()
    }

    /// Another address of the same resource.
    fn respelled(&self, written: &str) -> Self {
        Self(Rc::new(Parsed { declaration: self.0.declaration.clone(), ..Parsed::new(written) }))
    }

    pub fn block(module: Option<&Address>, kind: &str, label: &str) -> Self {
        match module {
            Some(module) => Self::new(&[module.as_str(), kind, label].join(".")),
            None => Self::new(&[kind, label].join(".")),
        }
    }

    /// As it is typed on the command line, where a bare label will do.
    pub fn typed(kind: &str, text: &str) -> Self {
        if Self::parts(text).len() > 1 { Self::new(text) } else { Self::block(None, kind, text) }
    }

    pub fn instance(&self, key: &InstanceKey) -> Self {
        match key {
            InstanceKey::Only => self.clone(),
            InstanceKey::Index(index) => Self::new(&format!("{self}[{index}]")),
            InstanceKey::Name(name) => Self::new(&format!("{self}[{}]", serde_json::Value::from(&**name))),
        }
    }

    /// `kind.label`, with a label that is made from `name`, and numbered if it must be.
    pub fn unused(kind: &str, name: &str, is_taken: impl Fn(&Self) -> bool) -> Self {
        let mut label = name.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_");
        if !label.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            label.insert(0, '_');
        }
        Self::block(None, kind, &first_free(&label, '_', |label| !is_taken(&Self::block(None, kind, label))))
    }

    /// For an external cluster that is known by `name`.
    pub fn external_named(name: &str, is_taken: impl Fn(&Self) -> bool) -> Self {
        Self::unused(EXTERNAL, name, is_taken)
    }

    /// For an external cluster of which nothing is known but its `user`: a resource, or a provider.
    pub fn external_used_by(user: &str) -> Self {
        Self::block(None, EXTERNAL, user)
    }

    pub fn role(&self) -> Role {
        self.0.role
    }

    /// What tells it from the same address in another Terraform root or stack.
    pub fn qualifier(&self) -> Option<&str> {
        Some(self.piece(&self.0.qualifier)).filter(|qualifier| !qualifier.is_empty())
    }

    /// The calls that lead to its block, such as `module.teams["a"].module.topics`. Empty in the root module.
    pub fn modules(&self) -> &str {
        self.piece(&self.0.modules)
    }

    /// The first of [`Self::modules`].
    pub fn outermost_module(&self) -> Option<&str> {
        let call = *Self::parts(self.modules()).get(1)?;
        self.modules().get(..MODULE.len() + ".".len() + call.len())
    }

    /// The kind of its block, such as `topic` or `aws_msk_topic`. Empty if it is only a label.
    pub fn block_type(&self) -> &str {
        self.piece(&self.0.kind)
    }

    pub fn label(&self) -> &str {
        self.piece(&self.0.label)
    }

    /// Its own key as it is written, in its brackets. Empty if it has none.
    pub fn key(&self) -> &str {
        self.piece(&self.0.key)
    }

    fn piece(&self, range: &Range<usize>) -> &str {
        self.0.written.get(range.clone()).unwrap_or_default()
    }

    fn unqualified(&self) -> &str {
        &self.0.written[self.0.modules.start..]
    }

    /// With `qualifier` in place of its own.
    pub fn qualified_by(&self, qualifier: Option<&str>) -> Self {
        match qualifier {
            _ if qualifier == self.qualifier() => self.clone(),
            Some(qualifier) => self.respelled(&format!("{qualifier}/{}", self.unqualified())),
            None => self.respelled(self.unqualified()),
        }
    }

    /// The address of this resource while another takes over its own.
    pub fn departing(&self) -> Self {
        self.respelled(&format!("{self}{DEPARTING_SUFFIX}"))
    }

    /// Undoes [`Self::departing`].
    pub fn before_departing(&self) -> Self {
        match self.role() {
            Role::Departing => self.respelled(self.as_str().trim_end_matches(DEPARTING_SUFFIX)),
            Role::Resource | Role::External => self.clone(),
        }
    }

    /// Whether `other` is this resource, one of its instances, or inside this module.
    ///
    /// A block or a module that is written without a key stands for all of its instances, and `QUALIFIER/` for all that
    /// has the qualifier.
    pub fn covers(&self, other: &Address) -> bool {
        let own_parts = Self::parts(self.unqualified());
        let other_parts = Self::parts(other.unqualified());
        self.qualifier() == other.qualifier()
            && own_parts.len() <= other_parts.len()
            && own_parts.into_iter().zip(other_parts).all(|(own, other)| own == other || own == without_key(other))
    }

    /// Splits an address or a reference at each dot that is not inside a key.
    pub fn parts(path: &str) -> Vec<&str> {
        let mut in_quotes = false;
        let mut is_escaped = false;
        let separates = |character| {
            if character == '"' && !is_escaped {
                in_quotes = !in_quotes;
            }
            is_escaped = character == '\\' && !is_escaped;
            character == '.' && !in_quotes
        };
        path.split_terminator(separates).collect()
    }

    /// The block that made this instance: every `[key]` is dropped.
    pub fn without_keys(&self) -> Self {
        let parts: Vec<&str> = Self::parts(self.as_str()).into_iter().map(without_key).collect();
        Self::new(&parts.join("."))
    }

    /// Its block in this instance of its module.
    pub fn without_own_key(&self) -> Self {
        if self.key().is_empty() { self.clone() } else { Self::new(self.piece(&(0..self.0.key.start))) }
    }

    /// The label of a block of this `kind` that is in the root module and has no instances.
    pub fn plain_label(&self, kind: &str) -> Option<&str> {
        let is_plain = self.qualifier().is_none() && self.modules().is_empty() && self.key().is_empty();
        (is_plain && self.block_type() == kind).then(|| self.label())
    }

    /// A key that sorts as people count: `t[2]` before `t[10]`.
    pub fn reading_order(&self) -> String {
        const WIDEST_INDEX: usize = 20;
        let mut key = String::with_capacity(self.as_str().len());
        for piece in self.as_str().split_inclusive('[') {
            let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
            if digits > 0 {
                key += &"0".repeat(WIDEST_INDEX.saturating_sub(digits));
            }
            key += piece;
        }
        key
    }

    pub fn as_str(&self) -> &str {
        &self.0.written
    }
}

fn without_key(part: &str) -> &str {
    part.split_once('[').map_or(part, |(name, _)| name)
}

impl PartialEq for Address {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Address {}

impl Ord for Address {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.0.head.cmp(&other.0.head).then_with(|| self.0.written.cmp(&other.0.written))
    }
}

impl PartialOrd for Address {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Address {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|written| Self::new(&written))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_falls_into_its_pieces() {
        for (written, pieces) in [
            ("topic.orders", ["", "", "topic", "orders", ""]),
            ("topic.t[0] (old)", ["", "", "topic", "t", "[0]"]),
            (
                r#"module.a["x.y/z"].module.b.esm.e["[."]"#,
                ["", r#"module.a["x.y/z"].module.b"#, "esm", "e", r#"["[."]"#],
            ),
            ("module.a.module.b[1]", ["", "module.a", "module", "b", "[1]"]),
            ("envs/prod/module.m.kafka_topic.t", ["envs/prod", "module.m", "kafka_topic", "t", ""]),
            ("shop/external.module.m.kafka", ["shop", "", "external", "module.m.kafka", ""]),
            ("Shop/Mapping", ["Shop", "", "", "Mapping", ""]),
            ("Mapping", ["", "", "", "Mapping", ""]),
        ] {
            let it = Address::new(written);
            assert_eq!([it.qualifier().unwrap_or(""), it.modules(), it.block_type(), it.label(), it.key()], pieces);
            assert_eq!(it.qualified_by(Some("other")).qualified_by(it.qualifier()), it);
        }
    }

    #[test]
    fn addresses_sort_as_their_text_does() {
        let texts = ["", "a", "a\0", "topic.orders", "topic.orders_of_a", "topic.orders_of_b", "topic.é", "topic.z"];
        for one in texts {
            for other in texts {
                assert_eq!(Address::new(one).cmp(&Address::new(other)), one.cmp(other), "{one:?} {other:?}");
            }
        }
    }

    #[test]
    fn any_text_is_an_address() {
        const PIECES: [&str; 8] = ["", "module", ".", "/", "[", "\"", "é", DEPARTING_SUFFIX];
        for number in 0..8_usize.pow(5) {
            let written: String = (0..5).map(|place| PIECES[number / 8_usize.pow(place) % 8]).collect();
            let address = Address::new(&written);
            assert!(address.covers(&address) && written.starts_with(address.without_own_key().as_str()), "{written}");
        }
    }

    #[test]
    fn covers_instances_and_module_contents_but_not_longer_labels() {
        let covers = |outer, inner| Address::new(outer).covers(&Address::new(inner));
        assert!(covers("topic.t", r#"topic.t["a"]"#));
        assert!(covers("module.m", "module.m[0].topic.t"));
        assert!(covers("module.m.topic.t", r#"module.m["a\"]"].topic.t"#));
        assert!(covers("module.m.topic.t[1]", "module.m[0].topic.t[1]"));
        assert!(covers("shop/", "shop/kafka_topic.t"));
        assert!(!covers("kafka_topic.t", "shop/kafka_topic.t"));
        assert!(!covers("topic.t", "topic.two"));
        assert!(!covers("topic.t[0]", "topic.t[1]"));
    }

    #[test]
    fn a_users_key_or_label_never_changes_the_role() {
        for written in [r#"topic.t["a (old)"]"#, "cluster.external", "module.external.cluster.c"] {
            let address = Address::new(written);
            assert_eq!(address.role(), Role::Resource);
            assert_eq!(address.departing().role(), Role::Departing);
            assert_eq!(address.departing().before_departing(), address);
        }
        assert_eq!(Address::external_named("9092", |_| false).role(), Role::External);
    }
}
