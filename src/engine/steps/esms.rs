//! The steps for event source mappings.

use super::step::{Operation, Phase, Step};
use super::target::{Life, Target, Targets};
use super::topics::Cleared;
use super::transition::{Transition, transitions};
use crate::engine::consequences::Loss;
use crate::engine::plan::Planned;
use crate::model::{Esm, Kind, Spec};
use crate::vocabulary::phrases::joined;

pub fn add_steps<'a>(steps: &mut Vec<Step<'a>>, planned: &'a Planned, targets: &Targets<'a>, cleared: &Cleared) {
    for transition in transitions(&planned.plan, Kind::Esm, &planned.before.esms, &planned.after.esms) {
        let address = transition.address();
        let on = transition.new.and_then(|new| targets.after(new.spec.cluster()?));
        if let Some(esm) = transition.deleted() {
            let old_on = esm.spec.cluster().and_then(|cluster| targets.before(cluster));
            let phase = if reads_what_is_cleared(esm, old_on, cleared) { Phase::ClearEsms } else { Phase::DeleteEsms };
            let successor = transition.created().map(|new| (new, on));
            let operation = Operation::DeleteEsm { on: old_on, esm, successor };
            let step = Step::new(address, phase, format!("Delete {address}"), operation);
            let step = step.irreversible_if(transition.causes(Loss::OffsetsLost));
            steps.push(step.lacking_a_value_if(has_withheld_identity(esm, old_on)));
        }
        if let Some(esm) = transition.created() {
            let operation = Operation::CreateEsm { on, esm, replaces: transition.deleted() };
            let lacks_a_value =
                esm.spec.has_withheld_text() || transition.sets_a_withheld_value() || has_withheld_identity(esm, on);
            let step = Step::new(address, phase_of(None, esm), format!("Create {address}"), operation);
            steps.push(step.lacking_a_value_if(lacks_a_value));
        } else if let Some((before, after)) = transition.updated() {
            update(steps, &transition, on, before, after);
        }
    }
}

fn update<'a>(
    steps: &mut Vec<Step<'a>>,
    transition: &Transition<'a, Esm>,
    on: Option<Target<'a>>,
    before: &'a Esm,
    after: &'a Esm,
) {
    let address = transition.address();
    let mut untaken = transition.untaken();
    // The others are only ever learned: a change between two values of theirs is a replacement, or no setting at all.
    let updatable = untaken.0.extract_if(.., |attribute| !attribute.is_fixed && !attribute.may_be_unrecorded);
    let names: Vec<&str> = updatable.map(|attribute| attribute.name).collect();
    if !names.is_empty() {
        let summary = format!("Update the {} of {address}", joined(&names, ", "));
        let step =
            Step::new(address, phase_of(Some(before), after), summary, Operation::UpdateEsm { on, before, after });
        steps.push(step.lacking_a_value_if(transition.sets_a_withheld_value() || has_withheld_identity(after, on)));
    }
    if names.contains(&"batching_window") && after.spec.batching_window.is_none() && after.spec.kafka().is_some() {
        let summary =
            format!("Replace {address} if it needs Lambda's default window of 500 ms: an update can only set 0");
        steps.push(Step::unmade_change(address, summary));
    }
    steps.extend(untaken.reasons(address).map(|summary| Step::unmade_change(address, summary)));
}

/// A group at its limit must give up pollers before it takes any.
fn phase_of(before: Option<&Esm>, after: &Esm) -> Phase {
    let Some(pollers) = after.spec.provisioned.as_ref().filter(|pollers| pollers.group.is_some()) else {
        return Phase::Esms;
    };
    match before.and_then(|before| before.spec.provisioned.as_ref()) {
        Some(earlier) if earlier.group == pollers.group && earlier.max_pollers >= pollers.max_pollers => Phase::Esms,
        _ => Phase::EsmsTakingPollers,
    }
}

fn reads_what_is_cleared(esm: &Esm, on: Option<Target>, cleared: &Cleared) -> bool {
    let Some(source) = esm.spec.kafka() else { return false };
    on.is_some_and(|on| matches!(on.life, Life::Ends { namesake: Some(_) }))
        || source.topic.known().is_some_and(|topic| cleared.contains(&(&source.cluster, topic)))
}

fn has_withheld_identity(esm: &Esm, on: Option<Target>) -> bool {
    let is_named = esm.spec.function.0.is_known() && esm.spec.source.name().is_known();
    esm.spec.uuid.is_none() && (!is_named || on.is_some_and(Target::has_withheld_identity))
}
