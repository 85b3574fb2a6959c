//! The edits that would keep drift.

use crate::input::import::Keeping;
use crate::output::render::document::{Cell, Fragment, Node, Section, Tone};
use crate::output::render::entries::diff_lines;
use crate::output::render::figures::first_few;

pub fn section(edits: &[Keeping], most: usize) -> Section<'static> {
    let (shown, rest) = first_few(edits, most);
    let mut nodes = Vec::new();
    for Keeping { address, place, within, before, after, is_shared } in shown {
        let place = place.as_ref().map(|place| format!("{place}, ")).unwrap_or_default();
        let within = within.as_ref().map(|within| format!("{within} of ")).unwrap_or_default();
        let sharing = if *is_shared { " (if others share its block, set this in its own inputs)" } else { "" };
        let whereabouts = Cell::from(format!("{place}in {within}")).then(Fragment::Name(address.to_string()));
        nodes.push(Node::paragraph(Tone::Faint.of(whereabouts.then(Fragment::Words(sharing.to_owned())))));
        nodes.push(Node::Preformatted(diff_lines(
            before.as_deref().unwrap_or_default(),
            after.as_deref().unwrap_or_default(),
            true,
        )));
    }
    nodes.extend(rest.map(Node::paragraph));
    Section {
        title: Tone::Strong.of("The next plan undoes this drift. To keep it, edit the HCL"),
        nodes,
        ..Section::default()
    }
}
