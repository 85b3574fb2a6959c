//! A declared figure that is far better than the measured one misleads its readers, though no check goes by it.

use super::resource::Location;
use super::review::Review;
use crate::model::{Traffic, TrafficSource};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Phrase, message};

/// How many times worse the measured figure may be.
const TOLERANCE: f64 = 1.5;

pub fn check(review: &mut Review) {
    for topic in review.topics() {
        check_traffic(review, topic.into(), &topic.resource.spec.traffic);
    }
    for esm in review.esms() {
        check_traffic(review, esm.into(), &esm.resource.spec.traffic);
        if let Some((declared, judged)) = esm.spec.duration.zip(review.index.duration(esm.address, &esm.spec)) {
            let times = judged.in_micros() as f64 / declared.in_micros().max(1) as f64;
            report(review, esm.into(), Attr::Duration, times, [judged, declared]);
        }
    }
}

fn check_traffic<'a>(review: &mut Review<'a>, resource: Location, declared: &'a Option<Traffic>) {
    let Some((declared, judged)) = declared.as_ref().zip(review.index.traffic(resource.address, declared)) else {
        return;
    };
    if resource.origin.wrote(Attr::RecordSize) || declared.record_size != Traffic::DEFAULT_RECORD_SIZE {
        let times = declared.record_size.get() as f64 / judged.record_size.get().max(1) as f64;
        report(review, resource, Attr::RecordSize, times, [judged.record_size, declared.record_size]);
    }
    // Under `--load`, both of these are multiplied.
    if let TrafficSource::Measured { declared: Some(declared), .. } = judged.source {
        let times = judged.produce.get() as f64 / declared.get().max(1) as f64;
        report(review, resource, Attr::Produce, times, [judged.produce.rounded(), declared.rounded()]);
    }
}

fn report(review: &mut Review, resource: Location, setting: Attr, times: f64, [measured, declared]: [impl Phrase; 2]) {
    if times <= TOLERANCE {
        return;
    }
    let (what, help) = match setting {
        Attr::Produce => {
            ("peak", message!("raise {}, or remove the {} block to use what was measured", setting, Attr::Traffic))
        }
        _ => ("mean", message!("remove {} to use what was measured", setting)),
    };
    let message = message!(
        "the measured {what} is {}, so capacity is checked for that, and not for the {} declared here",
        measured,
        declared
    );
    review.warning(resource, setting, Code::TrafficExceeded, message).magnitude(times).help(help);
}
