//! A `traffic` block that is far below what was measured misleads its readers, though no check goes by it.

use super::resource::Location;
use super::review::Review;
use crate::model::{Traffic, TrafficSource};
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{attribute, message};

pub fn check(review: &mut Review) {
    for topic in review.topics() {
        if let Some(traffic) = review.traffic_of(topic) {
            check_against_measured(review, topic.into(), traffic);
        }
    }
    for esm in review.esms() {
        if let Some(traffic) = review.index.traffic(esm.address, &esm.resource.spec.traffic) {
            check_against_measured(review, esm.into(), traffic);
        }
    }
}

fn check_against_measured(review: &mut Review, resource: Location, traffic: &Traffic) {
    let TrafficSource::Measured { declared: Some(declared), .. } = traffic.source else { return };
    let peak = traffic.produce;
    let is_within_half_as_much_again = peak.times(2) <= declared.times(3);
    if is_within_half_as_much_again {
        return;
    }
    let message = message!(
        "the measured peak is {}, so capacity is checked for that, and not for the {} declared here",
        peak.rounded(),
        declared.rounded()
    );
    review
        .warning(resource, "produce", Code::TrafficExceeded, message)
        .magnitude(peak.get() as f64 / declared.get().max(1) as f64)
        .help(message!(
            "raise {}, or remove the {} block to use what was measured",
            attribute("produce"),
            attribute("traffic")
        ));
}
