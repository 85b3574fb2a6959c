//! `self`, for a policy about the plan: the plan's JSON.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use schemars::schema_for;

use super::subject::properties;
use super::values::{Conversion, data_of, may_rest_on_a_fallback};
use crate::engine::plan::{Plan, Planned};
use crate::language::{EvalResult, Step, Value};
use crate::model::{Data, Estate, FrontEnd, Withheld};
use crate::vocabulary::address::Address;

/// Every name that may follow `self.`.
pub fn names() -> BTreeSet<String> {
    properties(&schema_for!(Plan)).collect()
}

pub struct WholePlan<'a> {
    plan: &'a Plan,
    after: &'a Estate,
    conversion: Conversion,
    everything: OnceCell<Data>,
    /// By the names that lead to each, with how many of those exist.
    converted: RefCell<BTreeMap<Vec<String>, (Value, usize)>>,
}

impl<'a> WholePlan<'a> {
    pub fn new(planned: &'a Planned, front_end: FrontEnd) -> Self {
        let conversion = Conversion { has_placeholders: front_end.deploys_by_itself() };
        Self {
            plan: &planned.plan,
            after: &planned.after,
            conversion,
            everything: OnceCell::new(),
            converted: RefCell::default(),
        }
    }

    /// The value that the leading `steps` lead to, and how many of them that used.
    pub fn resolve(&self, steps: &[Step]) -> EvalResult<(Value, usize)> {
        let path: Vec<String> = steps.iter().map_while(Step::name).map(str::to_owned).collect();
        if let Some(known) = self.converted.borrow().get(&path) {
            return Ok(known.clone());
        }
        let found = match path.split_first() {
            Some((field, rest)) => self.inside(field, rest)?,
            None => (self.whole()?, 0),
        };
        self.converted.borrow_mut().insert(path, found.clone());
        Ok(found)
    }

    fn whole(&self) -> EvalResult {
        let entries = names().into_iter().map(|name| Ok((Rc::from(name.as_str()), self.inside(&name, &[])?.0)));
        Ok(Value::object(entries.collect::<EvalResult<Vec<_>>>()?))
    }

    fn inside(&self, field: &str, path: &[String]) -> EvalResult<(Value, usize)> {
        let whole_field = self.field(field);
        // Outputs are the user's own data, whatever their names and words.
        if field == "outputs" {
            return Ok((Value::from_data(&whole_field)?, 1));
        }
        let mut data = &whole_field;
        let mut name = field;
        let mut steps_used = 1;
        for key in path {
            let Some(inner) = data.get(key) else { break };
            data = inner;
            name = key;
            steps_used += 1;
        }
        Ok((self.conversion.value(name, data)?, steps_used))
    }

    /// Writing out a large plan takes about as long as making it, so the usual fields are written by themselves.
    fn field(&self, name: &str) -> Data {
        let plan = self.plan;
        match name {
            "changes" => data_of(&plan.changes),
            "clusters" => self.without_fallbacks(data_of(&plan.clusters)),
            "cost" => data_of(&plan.cost),
            "diagnostics" => data_of(&plan.diagnostics),
            "esms" => self.without_fallbacks(data_of(&plan.esms)),
            "groups" => data_of(&plan.groups),
            "irreversible" => data_of(&plan.irreversible),
            "summary" => data_of(&plan.summary),
            "topics" => data_of(&plan.topics),
            _ => self.everything.get_or_init(|| data_of(plan))[name].clone(),
        }
    }

    /// Where Terraform withholds a number or a flag, the plan goes on with a fallback. A policy must not judge that.
    fn without_fallbacks(&self, mut by_address: Data) -> Data {
        for (address, sides) in by_address.as_object_mut().into_iter().flatten() {
            let Some(origin) = self.after.origin(&Address::new(address)).filter(|it| !it.withheld.is_empty()) else {
                continue;
            };
            for (name, figure) in sides["after"].as_object_mut().into_iter().flatten() {
                if may_rest_on_a_fallback(origin, name, figure) {
                    *figure = Withheld::Unknown.placeholder().into();
                }
            }
        }
        by_address
    }
}
