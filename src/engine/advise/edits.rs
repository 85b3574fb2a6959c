//! Writes advice as edits to the configuration.
//!
//! An edit replaces a literal or adds an attribute, and never overwrites an expression. With `for_each`, `count` or a
//! module, one line sets an attribute of many resources, and an edit must leave alone those that the advice is not for.
//! So a plain value is written only if every instance gets it. Otherwise the edit picks the instances by key, and where
//! that can't be done, there is no edit.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::literals::Literals;
use super::report::{Advice, Edit, Reach};
use crate::language::Amendment;
use crate::model::{Entry, Estate, Origin, Provisioned};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Span, Suggestion};
use crate::vocabulary::dialect::{Argument, Dialect};
use crate::vocabulary::phrases::{clipped, joined};

/// An expression that picks more instances than this is too long to read.
const MOST_PICKED: usize = 6;
const LONGEST_QUOTE: usize = 60;
const LONGEST_LINE: usize = 200;

/// A block's file, and where in it the block starts.
type BlockId<'a> = (&'a str, usize);

/// The resources that one block makes, and the advice for them.
#[derive(Default)]
struct Block<'a> {
    instances: usize,
    /// The block in one instance of its module.
    in_first_module: Option<Address>,
    is_in_several_modules: bool,
    /// For each attribute, the instances that are to get each value.
    advised: HashMap<&'static str, BTreeMap<String, Vec<&'a Address>>>,
}

pub fn add_to(advice: &mut [Advice], estate: &Estate) {
    let mut blocks: HashMap<BlockId, Block> = HashMap::default();
    for Entry { address, origin, .. } in estate.entries() {
        if let Some(id) = block_id(origin) {
            blocks.entry(id).or_default().add_instance(address);
        }
    }
    for piece in advice.iter() {
        for Entry { address, origin, .. } in piece.addresses.iter().filter_map(|address| estate.entry(address)) {
            if let Some(block) = block_id(origin).and_then(|id| blocks.get_mut(&id)) {
                block.add_advice(address, &piece.suggestion);
            }
        }
    }
    let mut literals = Literals::default();
    for piece in advice {
        for address in &piece.addresses {
            let Some(origin) = estate.origin(address) else { continue };
            let arguments = arguments(address, &piece.suggestion);
            let is_another_tools = estate.manager(address).is_some_and(|manager| manager.root().is_some());
            let edit = match block_id(origin).and_then(|id| blocks.get(&id)) {
                Some(block) if !is_another_tools || has_own_block(origin) => {
                    let pollers = estate.esms.get(address).and_then(|esm| esm.spec.provisioned.as_ref());
                    Instance { address, origin, block, pollers }.edit(&arguments, &mut literals)
                }
                _ => edit_unseen(address, origin, &arguments),
            };
            let owner = estate.owner(address).map(str::to_owned);
            piece.edits.push(Edit { owner, state: origin.elsewhere.as_ref().map(|state| state.path.clone()), ..edit });
        }
    }
}

/// What to write, in the words of whoever declares the resource.
fn arguments(address: &Address, suggestion: &Suggestion) -> Vec<Argument> {
    suggestion.arguments(Dialect::of(address))
}

/// Whether Terraform's block for the resource was read. If not, its origin has no place, or only its module's call.
fn has_own_block(origin: &Origin) -> bool {
    origin.block.as_ref().is_some_and(|header| header.text().starts_with("resource "))
}

/// For a resource whose block was not read, so that there are only the values to give.
fn edit_unseen(address: &Address, origin: &Origin, arguments: &[Argument]) -> Edit {
    let mut edit = Edit::new(address, arguments.first().and_then(|first| origin.span(first.setting)), 1);
    for Argument { name, value, together_with, .. } in arguments {
        edit.after += &format!("{}\n", Dialect::of(address).assignment(name, value));
        edit.after.extend(together_with.map(|assignment| format!("{assignment}\n")));
    }
    edit
}

fn block_id(origin: &Origin) -> Option<BlockId<'_>> {
    let span = origin.block.as_ref()?;
    Some((&span.file.name, span.range().start))
}

/// One resource of a block.
struct Instance<'a> {
    address: &'a Address,
    origin: &'a Origin,
    block: &'a Block<'a>,
    pollers: Option<&'a Provisioned>,
}

impl Instance<'_> {
    fn edit(&self, arguments: &[Argument], literals: &mut Literals) -> Edit {
        let written = arguments.iter().find_map(|argument| self.origin.expression(argument.setting));
        let place = written.or_else(|| self.origin.span(arguments.first()?.setting));
        let mut edit = Edit::new(self.address, place, self.block.instances);
        let width = arguments.iter().map(|argument| argument.name.len()).max().unwrap_or(0);
        for argument in arguments {
            let made = match self.origin.expression(argument.setting) {
                Some(expression) if self.has_already(argument) => {
                    let line = format!("{:width$} = {}\n", argument.name, expression.text());
                    edit.before += &line;
                    edit.after += &line;
                    Ok(())
                }
                None if self.has_already(argument) => Ok(()),
                Some(expression) if !literals.is_literal(expression) => {
                    self.edit_source(&mut edit, argument, expression, literals)
                }
                present => self.edit_block(&mut edit, argument, present, width),
            };
            if let Err(obstacle) = made {
                edit.leave_alone(&obstacle);
                break;
            }
        }
        edit
    }

    /// Advice on pollers gives the whole range, of which one end may stay.
    fn has_already(&self, argument: &Argument) -> bool {
        self.pollers.is_some_and(|pollers| match argument.setting {
            Attr::MinPollers => argument.value == pollers.min_pollers,
            Attr::MaxPollers => argument.value == pollers.max_pollers,
            _ => false,
        })
    }

    fn edit_block(
        &self,
        edit: &mut Edit,
        argument: &Argument,
        present: Option<&Span>,
        width: usize,
    ) -> Result<(), String> {
        let Argument { setting, name, value, together_with, .. } = argument;
        let mut expression = value.to_string();
        if !self.block.all_instances_get(name, &expression) {
            edit.reach = Reach::ByKey;
            expression = self
                .block
                .expression_by_key(name, present.map(Span::text))
                .ok_or("an edit here would change the block's other instances too")?;
        }
        edit.after += &format!("{name:width$} = {expression}\n");
        let amendment = match present {
            Some(present) => {
                edit.before += &format!("{name:width$} = {}\n", present.text());
                Some(Amendment { at: present.clone(), attribute: None, expression })
            }
            None => {
                edit.after.extend(together_with.map(|assignment| format!("{assignment}\n")));
                self.header_for(*setting).map(|header| Amendment {
                    at: header.clone(),
                    attribute: Some(name),
                    expression,
                })
            }
        };
        edit.amendments.extend(amendment);
        Ok(())
    }

    /// Of the block that has the setting.
    fn header_for(&self, setting: Attr) -> Option<&Span> {
        match setting {
            Attr::MinPollers | Attr::MaxPollers | Attr::Group => self.origin.expression(Attr::Provisioned),
            _ => self.origin.block.as_ref(),
        }
    }

    /// For a setting that is an expression: changes the literal that it refers to.
    fn edit_source(
        &self,
        edit: &mut Edit,
        argument: &Argument,
        expression: &Span,
        literals: &mut Literals,
    ) -> Result<(), String> {
        let source = self.origin.source(argument.setting);
        // Only our own files can be loaded again, to see what else has the value.
        let is_ours = Dialect::of(self.address) == Dialect::Ours;
        let Some(literal) = source.filter(|_| is_ours).and_then(|it| literals.behind(self.address, expression, it))
        else {
            let quote = clipped(&joined(expression.text().split_whitespace(), " "), LONGEST_QUOTE);
            return Err(match source {
                Some(source) => format!("`{}` is `{quote}`, whose value comes from {source}", argument.name),
                None => format!("`{}` is computed or passed in, as `{quote}`", argument.name),
            });
        };
        let value = argument.value.to_string();
        let (_, line) = literal.file.line_at(literal.range().start);
        let text = |range| literal.file.text.get(range).filter(|_| line.len() <= LONGEST_LINE).unwrap_or("…");
        let (start, end) = (text(line.start..literal.range().start).trim_start(), text(literal.range().end..line.end));
        edit.before += &format!("{start}{}{end}\n", literal.text());
        edit.after += &format!("{start}{value}{end}\n");
        edit.place = Some(literal.to_string());
        edit.is_indirect = true;
        edit.amendments.push(Amendment { at: literal, attribute: None, expression: value });
        Ok(())
    }
}

impl<'a> Block<'a> {
    fn add_instance(&mut self, address: &Address) {
        self.instances += 1;
        let in_module = address.without_own_key();
        match &self.in_first_module {
            Some(first) => self.is_in_several_modules |= *first != in_module,
            None => self.in_first_module = Some(in_module),
        }
    }

    fn add_advice(&mut self, address: &'a Address, suggestion: &Suggestion) {
        for Argument { name, value, .. } in arguments(address, suggestion) {
            self.advised.entry(name).or_default().entry(value.to_string()).or_default().push(address);
        }
    }

    fn all_instances_get(&self, name: &str, value: &str) -> bool {
        let advised = self.advised.get(name).and_then(|by_value| by_value.get(value));
        advised.is_some_and(|instances| instances.len() == self.instances)
    }

    /// Gives each advised instance its value, and the others the literal that they have. It covers all the advice for
    /// the attribute, so that no edit undoes another.
    fn expression_by_key(&self, name: &str, present: Option<&str>) -> Option<String> {
        let by_value = self.advised.get(name)?;
        let has_too_many = by_value.len() > MOST_PICKED || by_value.values().map(Vec::len).sum::<usize>() > MOST_PICKED;
        if self.is_in_several_modules || has_too_many {
            return None;
        }
        let mut expression = present.unwrap_or("null").to_owned();
        for (value, instances) in by_value {
            let tests: Option<Vec<String>> = instances.iter().copied().map(test_for_instance).collect();
            if expression.contains(['?', '\n']) {
                expression = format!("({expression})");
            }
            expression = format!("{} ? {value} : {expression}", joined(tests?, " || "));
        }
        Some(expression)
    }
}

/// A condition that holds for this instance of its block alone. `None` if its key would need escapes in HCL.
fn test_for_instance(address: &Address) -> Option<String> {
    let in_brackets = address.as_str().strip_prefix(address.without_own_key().as_str())?;
    let key = in_brackets.strip_prefix('[')?.strip_suffix(']')?;
    if key.contains(['\\', '{']) {
        None
    } else if key.starts_with('"') {
        Some(format!("each.key == {key}"))
    } else {
        Some(format!("count.index == {key}"))
    }
}
