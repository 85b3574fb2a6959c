//! CloudFormation's templates, SAM's and the CDK's too, as changes.
//!
//! `sides` finds the stacks before and after, and a `deployment` evaluates those of one side. `translation` makes an
//! estate of each, and `actions` compares the two as CloudFormation would. `history` then adds what only our state knows.

// The files.
mod parameters;
mod sides;
mod stacks;
mod template;
mod tree;

// Evaluation.
mod deployment;
mod functions;
mod loops;
mod references;
mod resource;
mod sam;
mod value;

// Resources.
mod cluster_finder;
mod clusters;
mod mapping_source;
mod mappings;
mod neighbours;
mod reader;
mod schema;
mod topics;
mod translation;

// Changes.
mod actions;
mod caveats;
mod gaps;
mod pitfalls;
mod rows;

pub use self::sides::{Earlier, Request};
pub use self::stacks::Source;

use std::borrow::Cow;

use self::deployment::Deployment;
use self::parameters::Parameters;
use self::sides::Stacks;
use self::translation::{Reading, Translator};
use super::history::{self, BySide, OtherClusters};
use crate::model::{Changes, Estate, Manager};
use crate::vocabulary::diagnostic::Diagnostic;

pub fn read(request: &Request, recorded: &Estate) -> Result<Changes, Diagnostic> {
    let stacks = Stacks::read(request)?;
    let parameters = Parameters::read(request.assignments, request.template.files)?;
    parameters.check_declared(stacks.after.iter().chain(stacks.before.iter().flatten()))?;
    let before = stacks.before.as_deref().map(|before| Deployment::new(before, &parameters)).transpose()?;
    let after = Deployment::new(&stacks.after, &parameters)?;

    // An app's plans have the state's addresses, and those of a template that is given by itself are plain.
    let alone = stacks.after.first().filter(|stack| stack.cdk.is_none()).map(|stack| stack.manager());
    let mut recorded = recorded.seen_by(&alone.clone().unwrap_or_else(Manager::default_root));
    let mut findings = [stacks.findings.clone(), request.root.forget_in(&mut recorded)].concat();
    let mut readings = translate(&stacks, before.as_ref(), &after, &recorded)?;
    if let Some(own) = &alone
        && let Some(renamed) =
            with_estates(&mut readings, |estates| request.root.take_over(own, &recorded, estates, &mut findings))
    {
        readings = translate(&stacks, before.as_ref(), &after, &renamed)?;
        recorded = Cow::Owned(renamed);
    }
    if before.is_some() {
        findings.extend(gaps::drop_outdated_records(&mut recorded, &readings, &stacks));
    }
    let planned = stacks.after.iter().filter(|stack| stacks.is_planned(&stack.name));
    findings.extend(planned.flat_map(|stack| parameters.refusals(stack)));

    let deployed_stacks = readings.after.deployed_stacks();
    let mut changes = actions::changes(&mut readings);
    gaps::doubt_deletions(&mut changes, &after);
    changes.after.past.stacks = deployed_stacks;
    changes.before.outputs.clone_from(&recorded.outputs);
    changes.after.outputs.clone_from(&recorded.outputs);
    changes.diagnostics.extend(findings);
    history::add_history(&mut changes, &recorded)?;
    if before.is_some() {
        history::recognise_repeat(&mut changes, &recorded);
    }
    changes.tidy();
    changes.caveats = caveats::of(&changes, &readings, &after);
    stacks.add_caveats(&mut changes.caveats.not_checked);
    Ok(changes)
}

fn translate(
    stacks: &Stacks,
    before: Option<&Deployment>,
    after: &Deployment,
    recorded: &Estate,
) -> Result<BySide<Reading>, Diagnostic> {
    let of_state = Reading::recorded(recorded, |name| stacks.is_planned(name));
    let old = before.map(|before| Translator::with_clusters(before, stacks, &[recorded]));
    let old_estate = old.as_ref().map_or(&of_state.estate, |old| &old.reading.estate);
    let new = Translator::with_clusters(after, stacks, &[old_estate, recorded]);

    let of_clusters = |estate: &Estate| Estate { clusters: estate.clusters.clone(), ..Estate::default() };
    let mut elsewhere = OtherClusters::new(
        recorded,
        &BySide { before: of_clusters(old_estate), after: of_clusters(&new.reading.estate) },
    );
    let old = old.map(|old| old.with_the_rest(recorded, &mut elsewhere));
    let new = new.with_the_rest(recorded, &mut elsewhere);
    before.into_iter().chain([after]).try_for_each(Deployment::outcome)?;

    let mut readings = gaps::fill(old, new, of_state);
    with_estates(&mut readings, |estates| elsewhere.add_to(estates, recorded));
    Ok(readings)
}

/// Lends the two estates to what knows nothing of templates.
fn with_estates<T>(readings: &mut BySide<Reading>, work: impl FnOnce(&mut BySide<Estate>) -> T) -> T {
    let mut estates = BySide {
        before: std::mem::take(&mut readings.before.estate),
        after: std::mem::take(&mut readings.after.estate),
    };
    let result = work(&mut estates);
    (readings.before.estate, readings.after.estate) = (estates.before, estates.after);
    result
}
