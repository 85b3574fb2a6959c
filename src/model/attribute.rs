//! Tables that say how each attribute behaves.
//!
//! Each struct of settings is followed by its table, written with [`attributes!`]. Matching, drift, import, the plan's
//! rows and generated HCL all consult the table, and keep no lists of names themselves. A field without a row doesn't
//! compile.

use super::data::Data;
use super::field::Field;

/// What can be asked about an attribute without a resource at hand.
#[derive(Clone, Copy)]
pub struct Attribute {
    /// As in the configuration.
    pub name: &'static str,
    /// Only brokerplan knows it. No cloud is told of it, and no listing can disagree with it.
    pub is_local: bool,
    /// Where it is unset, it may just never have been learned, so that is no drift.
    pub may_be_unrecorded: bool,
    /// An id that the cloud gives, and that a replacement doesn't keep.
    pub is_cloud_id: bool,
    /// It is set at creation, and no update changes it.
    pub is_fixed: bool,
    pub leads: Leads,
    pub nesting: Nesting,
}

/// Where an attribute comes first, in the order of its table. The others follow by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leads {
    Everywhere,
    InPlans,
    InConfiguration,
    Nowhere,
}

#[derive(Clone, Copy)]
pub enum Nesting {
    Value,
    /// A nested block, with these attributes.
    Block(fn() -> Vec<&'static Attribute>),
    /// A nested block that may be written several times.
    RepeatedBlock,
}

/// A test of the settings before a change and after it.
type Test<S> = fn(&S, &S) -> bool;

/// An attribute of `S`, with what it does when it is left out or changed.
pub struct Row<S> {
    pub attribute: Attribute,
    access: Access<S>,
    kept_if: Test<S>,
    on_change: OnChange<S>,
}

/// How to reach a row's field. [`attributes!`] fills it in.
pub struct Access<S> {
    pub field: fn(&S) -> &dyn Field,
    pub value: fn(&S) -> Data,
    pub is_equal: Test<S>,
    /// Gives the first the value of the second.
    pub copy: fn(&mut S, &S),
    /// The same for one attribute of a nested block, or one key of a map.
    pub copy_part: fn(&mut S, &S, &str),
}

enum OnChange<S> {
    UpdateInPlace,
    Replace,
    ReplaceIf(Test<S>),
    ReplaceIfFixedByService,
}

impl<S> Row<S> {
    pub const fn new(name: &'static str, access: Access<S>) -> Self {
        let attribute = Attribute {
            name,
            is_local: false,
            may_be_unrecorded: false,
            is_cloud_id: false,
            is_fixed: false,
            leads: Leads::Nowhere,
            nesting: Nesting::Value,
        };
        Self { attribute, access, kept_if: |_, _| false, on_change: OnChange::UpdateInPlace }
    }

    pub const fn local(mut self) -> Self {
        self.attribute.is_local = true;
        self
    }

    /// Left out, it keeps its recorded value.
    pub const fn kept(self) -> Self {
        self.kept_if(|_, _| true)
    }

    pub const fn kept_if(mut self, still_applies: Test<S>) -> Self {
        self.kept_if = still_applies;
        self.may_be_unrecorded()
    }

    pub const fn may_be_unrecorded(mut self) -> Self {
        self.attribute.may_be_unrecorded = true;
        self
    }

    pub const fn cloud_id(mut self) -> Self {
        self.attribute.is_cloud_id = true;
        self
    }

    /// A change from one known value to another can't be made in place.
    pub const fn replaces(mut self) -> Self {
        self.on_change = OnChange::Replace;
        self.attribute.is_fixed = true;
        self
    }

    pub const fn replaces_if(mut self, is_forced: Test<S>) -> Self {
        self.on_change = OnChange::ReplaceIf(is_forced);
        self
    }

    /// Like [`Self::replaces`], but only where the cluster's service fixes the attribute at creation.
    pub const fn replaces_where_fixed(mut self) -> Self {
        self.on_change = OnChange::ReplaceIfFixedByService;
        self
    }

    pub const fn leads(mut self, leads: Leads) -> Self {
        self.attribute.leads = leads;
        self
    }

    pub const fn block(mut self, attributes: fn() -> Vec<&'static Attribute>) -> Self {
        self.attribute.nesting = Nesting::Block(attributes);
        self
    }

    pub const fn repeated_block(mut self) -> Self {
        self.attribute.nesting = Nesting::RepeatedBlock;
        self
    }

    fn changes_between_known_values(&self, before: &S, after: &S) -> bool {
        let is_known = |field: &dyn Field| !field.is_unset() && !field.is_withheld();
        is_known((self.access.field)(before))
            && is_known((self.access.field)(after))
            && !(self.access.is_equal)(before, after)
    }
}

/// A struct of settings with a table.
pub trait Tabled: Sized + 'static {
    const TABLE: &'static [Row<Self>];

    fn attributes() -> Vec<&'static Attribute> {
        Self::TABLE.iter().map(|row| &row.attribute).collect()
    }

    /// Fills each kept attribute that was left out.
    fn keep_left_out(&mut self, recorded: &Self) {
        for row in Self::TABLE {
            if (row.access.field)(self).is_unset() && (row.kept_if)(recorded, self) {
                (row.access.copy)(self, recorded);
            }
        }
    }

    /// Takes from `other` each attribute that `is_taken` picks.
    fn copy_from(&mut self, other: &Self, is_taken: &dyn Fn(&Attribute) -> bool) {
        for row in Self::TABLE {
            if is_taken(&row.attribute) {
                (row.access.copy)(self, other);
            }
        }
    }

    /// Takes from `other` one attribute of the nested block `name`, or one key of the map `name`.
    fn copy_part_from(&mut self, other: &Self, name: &str, part: &str) {
        if let Some(row) = Self::TABLE.iter().find(|row| row.attribute.name == name) {
            (row.access.copy_part)(self, other, part);
        }
    }

    /// The attributes whose change can't be made in place. `fixed` are those that the service fixes at creation.
    fn forcing_replacement(before: &Self, after: &Self, fixed: &[&str]) -> Vec<&'static str> {
        let forces = |row: &&Row<Self>| match row.on_change {
            OnChange::UpdateInPlace => false,
            OnChange::Replace => row.changes_between_known_values(before, after),
            OnChange::ReplaceIf(is_forced) => is_forced(before, after),
            OnChange::ReplaceIfFixedByService => {
                fixed.contains(&row.attribute.name) && row.changes_between_known_values(before, after)
            }
        };
        Self::TABLE.iter().filter(forces).map(|row| row.attribute.name).collect()
    }
}

impl<S: Tabled> Field for S {
    fn is_withheld(&self) -> bool {
        S::TABLE.iter().any(|row| (row.access.field)(self).is_withheld())
    }

    /// `name` may reach into a nested block, as `provisioned.group` does.
    fn withholds(&self, name: &str) -> bool {
        let (outer, inner) = match name.split_once('.') {
            Some((outer, inner)) => (outer, Some(inner)),
            None => (name, None),
        };
        let Some(row) = S::TABLE.iter().find(|row| row.attribute.name == outer) else { return false };
        let field = (row.access.field)(self);
        match inner {
            Some(inner) => field.withholds(inner),
            None => field.is_withheld(),
        }
    }

    fn value_at(&self, path: &str) -> Option<Data> {
        let row = |name| S::TABLE.iter().find(|row| row.attribute.name == name);
        match path.split_once('.') {
            Some((outer, inner)) => (row(outer)?.access.field)(self).value_at(inner),
            None => Some((row(path)?.access.value)(self)),
        }
    }

    fn copy_part(&mut self, other: &Self, part: &str) {
        self.copy_from(other, &|attribute| attribute.name == part);
    }
}

/// Writes the table of a struct: each field, followed by the methods of [`Row`] that hold for it. A field after
/// `besides` is no attribute itself, such as an enum whose variants have tables of their own.
macro_rules! attributes {
    ($settings:ident $(besides $variants:ident)? { $($field:ident $(.$method:ident($($argument:expr),*))*,)+ }) => {
        impl $crate::model::attribute::Tabled for $settings {
            const TABLE: &'static [$crate::model::attribute::Row<Self>] = &[$(
                $crate::model::attribute::Row::<Self>::new(stringify!($field), $crate::model::attribute::Access {
                    field: |settings| &settings.$field,
                    value: |settings| serde_json::to_value(&settings.$field).unwrap_or_default(),
                    is_equal: |one, other| one.$field == other.$field,
                    copy: |to, from| to.$field.clone_from(&from.$field),
                    copy_part: |to, from, part| $crate::model::field::Field::copy_part(&mut to.$field, &from.$field, part),
                })
                $(.$method($($argument),*))*
            ),+];
        }

        // The pattern names every field that has a row, so it doesn't compile while one has none.
        const _: fn(&$settings) = |$settings { $($variants: _,)? $($field: _),+ }| ();
    };
}
pub(super) use attributes;

/// The attributes of one kind of resource, or of one nested block.
pub struct Attributes(pub Vec<&'static Attribute>);

impl Attributes {
    pub fn named(&self, name: &str) -> Option<&'static Attribute> {
        self.0.iter().copied().find(|attribute| attribute.name == name)
    }

    /// For `provisioned.group`, the block `provisioned`; for a plain name, its own attribute.
    pub fn outermost(&self, path: &str) -> Option<&'static Attribute> {
        self.named(path.split('.').next()?)
    }

    /// For `provisioned.group`, the attribute `group` of that block; for a plain name, its own attribute.
    pub fn innermost(&self, path: &str) -> Option<&'static Attribute> {
        match path.split_once('.') {
            Some((block, name)) => self.inside(block).named(name),
            None => self.named(path),
        }
    }

    /// The attributes of the nested block `name`. Empty for anything else.
    pub fn inside(&self, name: &str) -> Self {
        match self.named(name).map(|attribute| attribute.nesting) {
            Some(Nesting::Block(attributes)) => Self(attributes()),
            Some(Nesting::Value | Nesting::RepeatedBlock) | None => Self(Vec::new()),
        }
    }

    /// A key that puts the attributes that lead in `place` first. It is the same for all the others.
    pub fn rank(&self, path: &str, place: Leads) -> usize {
        let leads = self.innermost(path).is_some_and(|it| it.leads == place || it.leads == Leads::Everywhere);
        if !leads {
            return usize::MAX;
        }
        let outermost = path.split('.').next();
        self.0.iter().position(|attribute| Some(attribute.name) == outermost).unwrap_or(usize::MAX)
    }
}
