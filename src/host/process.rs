//! What the process knows of its surroundings.

use std::collections::BTreeMap;

use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::Timestamp;

pub fn environment() -> BTreeMap<String, String> {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    std::env::vars_os().map(|(name, value)| (text(name), text(value))).into_map()
}

/// `None` if the clock is not set.
pub fn now() -> Option<Timestamp> {
    Timestamp::from_second(std::time::UNIX_EPOCH.elapsed().ok()?.as_secs().try_into().ok()?)
}
