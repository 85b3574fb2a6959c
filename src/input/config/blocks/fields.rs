//! Reads a block's attributes and nested blocks, and collects every mistake on the way.

use super::block_schema::{BlockSchema, Occurs};
use super::dynamic::visit_blocks_of_kind;
use super::setting::Setting;
use crate::language::{Block, Body, EvalResult, Expr, Scope, Value};
use crate::model::Origin;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Span};
use crate::vocabulary::message::Message;

/// Where each setting of a block was written, and the mistakes in them.
#[derive(Default)]
pub struct ReadReport {
    pub origin: Origin,
    pub errors: Vec<Diagnostic>,
}

/// For an expression that only refers to a variable, a local or `each`, finds where that value was written.
pub type Tracer<'a> = &'a dyn Fn(&Expr) -> Option<Span>;

/// What a decoder asks for its block's attributes.
pub enum Fields<'a> {
    Reading(Reading<'a>),
    /// Gives no values, and records what is asked for.
    Describing(&'a mut BlockSchema),
}

pub struct Reading<'a> {
    body: &'a Body,
    header: &'a Span,
    scope: Scope<'a>,
    trace: Tracer<'a>,
    report: &'a mut ReadReport,
    /// The attributes whose expressions failed or had invalid values.
    failed: Vec<&'static str>,
}

impl Fields<'_> {
    /// The attributes and nested blocks that `decode` asks for.
    pub fn describe<T>(decode: impl FnOnce(&mut Fields) -> T) -> BlockSchema {
        let mut schema = BlockSchema::default();
        decode(&mut Fields::Describing(&mut schema));
        schema
    }

    pub fn read<T>(
        block: &Block,
        scope: Scope,
        trace: Tracer,
        decode: impl FnOnce(&mut Fields) -> T,
    ) -> (T, ReadReport) {
        let mut report = ReadReport::default();
        report.origin.block = Some(block.header.clone());
        let decoded = decode(&mut Fields::Reading(Reading::new(block, scope, trace, &mut report)));
        (decoded, report)
    }

    /// `None` if it is absent, null or wrong.
    pub fn optional<T: Setting>(&mut self, name: &'static str) -> Option<T> {
        match self {
            Self::Reading(reading) => reading.attribute(name),
            Self::Describing(schema) => {
                schema.add_attribute::<T>(name, false);
                None
            }
        }
    }

    pub fn or_default<T: Setting + Default>(&mut self, name: &'static str) -> T {
        self.optional(name).unwrap_or_default()
    }

    pub fn required<T: Setting>(&mut self, name: &'static str) -> Option<T> {
        if let Self::Describing(schema) = self {
            schema.add_attribute::<T>(name, true);
            return None;
        }
        let value = self.optional(name);
        if value.is_none() {
            self.missing(name, &format!("`{name}` is required"));
        }
        value
    }

    /// For an attribute that names other attributes, and so has no value.
    pub fn unevaluated(&mut self, name: &'static str, read: impl FnOnce(&Expr, &mut Origin)) {
        match self {
            Self::Reading(reading) => {
                if let Some(expr) = reading.body.get(name) {
                    read(expr, &mut reading.report.origin);
                }
            }
            Self::Describing(schema) => schema.add_expression(name),
        }
    }

    /// True if the attribute was written but is wrong, which has been reported.
    pub fn has_failed(&self, name: &str) -> bool {
        matches!(self, Self::Reading(reading) if reading.failed.contains(&name))
    }

    /// Reports a missing attribute, unless it was written and has an error of its own.
    pub fn missing(&mut self, name: &str, message: &str) {
        if !self.has_failed(name)
            && let Self::Reading(reading) = self
        {
            // If the attribute is there, its value is null.
            let place = reading.body.get(name).map_or(reading.header, |expr| &expr.span);
            let error = Diagnostic::error(Code::MissingAttribute, message).at(place);
            reading.report.errors.push(reading.report.origin.blame_data_files(error, name));
        }
    }

    /// Reports that the attribute has an invalid value.
    pub fn refuse(&mut self, name: &str, message: impl Into<Message>) {
        if let Self::Reading(reading) = self {
            let error = reading.report.origin.point(Diagnostic::error(Code::InvalidValue, message), name);
            reading.report.errors.push(error);
        }
    }

    pub fn block<T>(&mut self, kind: &'static str, decode: impl Fn(&mut Fields) -> Option<T>) -> Option<T> {
        self.nested(kind, Occurs::AtMostOnce, &decode).into_iter().next()
    }

    pub fn blocks<T>(&mut self, kind: &'static str, decode: impl Fn(&mut Fields) -> Option<T>) -> Vec<T> {
        self.nested(kind, Occurs::AnyNumber, &decode)
    }

    fn nested<T>(&mut self, kind: &'static str, occurs: Occurs, decode: &dyn Fn(&mut Fields) -> Option<T>) -> Vec<T> {
        match self {
            Self::Reading(reading) => reading.nested(kind, occurs, decode),
            Self::Describing(schema) => {
                schema.add_block(kind, occurs, Fields::describe(decode));
                Vec::new()
            }
        }
    }
}

impl<'a> Reading<'a> {
    fn new(block: &'a Block, scope: Scope<'a>, trace: Tracer<'a>, report: &'a mut ReadReport) -> Self {
        Self { body: &block.body, header: &block.header, scope, trace, report, failed: Vec::new() }
    }

    fn attribute<T: Setting>(&mut self, name: &'static str) -> Option<T> {
        let expr = self.body.get(name)?;
        let (evaluated, sources) = self.scope.runtime.sources.apart(|| self.scope.evaluate(expr));
        let evaluated = evaluated.map_err(|error| error.blaming(&sources));
        self.report.origin.record_sources(name, sources);
        if evaluated.as_ref().is_ok_and(Value::is_null) {
            return None;
        }
        self.report.origin.record(name, Some(expr.span.clone()), (self.trace)(expr));
        match evaluated.and_then(|value| self.decode_setting(name, expr, &value)) {
            Ok(setting) => Some(setting),
            Err(error) => {
                self.report.errors.extend(error.into_diagnostic());
                self.failed.push(name);
                None
            }
        }
    }

    fn decode_setting<T: Setting>(&self, name: &str, expr: &Expr, value: &Value) -> EvalResult<T> {
        self.scope.runtime.spend(T::cost(value)).map_err(|error| error.at(&expr.span))?;
        T::from_value(value).map_err(|invalid| self.report.origin.point(invalid.about(name), name).into())
    }

    fn nested<T>(&mut self, kind: &'static str, occurs: Occurs, decode: &dyn Fn(&mut Fields) -> Option<T>) -> Vec<T> {
        let mut decoded = Vec::new();
        let mut previous_header: Option<Span> = None;
        for written in &self.body.blocks {
            let result = visit_blocks_of_kind(written, kind, self.scope, |block, scope| {
                if occurs == Occurs::AtMostOnce
                    && let Some(first) = &previous_header
                {
                    let error = Diagnostic::error(Code::Duplicate, format!("there can be only one `{kind}` block"));
                    return Err(error.at(&block.header).also(first, "the first").into());
                }
                previous_header = Some(block.header.clone());
                self.report.origin.record(kind, Some(block.header.clone()), None);
                decoded.extend(decode(&mut Fields::Reading(Reading::new(block, scope, self.trace, self.report))));
                Ok(())
            });
            if let Err(error) = result {
                self.report.errors.extend(error.into_diagnostic());
            }
        }
        decoded
    }
}
