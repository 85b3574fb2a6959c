//! Follows a record from its producer to its function. Each file is one stage of that way.
//!
//! | What the change does | Finding |
//! |---|---|
//! | Deletes records that exist | `data-loss`, which is harm |
//! | Is sure to stop or discard all of a flow | `flow-stops`, which is harm |
//! | Only makes a loss possible | `records-at-risk`, a warning |
//!
//! The stages read only effective settings, so it makes no difference whether a topic or its cluster was edited.

mod filtered;
mod found;
mod kept;
mod processed;
mod read;
mod roles;
mod stream;
mod written;

use self::stream::Stream;
use super::review::Review;

pub fn check(review: &mut Review) {
    for topic in review.topics() {
        let Some(stream) = Stream::of(review, topic) else { continue };
        written::check(review, stream);
        kept::check_topic(review, stream);
        found::check(review, stream);
        roles::check(review, stream);
    }
    kept::check_queues(review);
    for esm in review.esms() {
        read::check(review, esm);
        // A mapping that reads nothing drops nothing.
        if esm.spec.enabled {
            filtered::check(review, esm);
            processed::check(review, esm);
        }
    }
}
