//! Advice in the words of Terraform's providers.

use super::report::{Advice, Edit, Reach};
use crate::input::terraform::{self, Argument};
use crate::model::Origin;
use crate::vocabulary::address::Address;

pub fn reword(advice: &mut Advice) {
    let Some(address) = advice.addresses.first() else { return };
    advice.reason = terraform::reword_sentence(&advice.reason, address);
    terraform::add_arguments(&mut advice.suggestion, address);
}

/// Whether the resource's own block was read. If not, its origin has no place, or only the call of its module.
pub fn has_own_block(origin: &Origin) -> bool {
    origin.block.as_ref().is_some_and(|header| header.text().starts_with("resource"))
}

/// For a resource whose block was not read, so that there are only the values to give.
pub fn edit_unseen(address: &Address, origin: &Origin, arguments: &[Argument]) -> Edit {
    let place = arguments.first().and_then(|first| origin.span(first.setting)).map(ToString::to_string);
    let mut after = String::new();
    for Argument { name, value, together_with, .. } in arguments {
        after += &format!("{name} = {value}\n");
        after.extend(together_with.map(|assignment| format!("{assignment}\n")));
    }
    Edit { address: address.clone(), place, instances: 1, reach: Reach::All, before: String::new(), after }
}
