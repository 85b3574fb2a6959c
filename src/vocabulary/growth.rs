//! Multiples of today's traffic, for good or for a while.

/// How supposed traffic differs from today's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Growth {
    /// At the height of any surge.
    pub times: f64,
    /// The part of that which passes.
    pub surge: Option<Surge>,
}

impl Default for Growth {
    fn default() -> Self {
        Self { times: 1.0, surge: None }
    }
}

/// For a while, the traffic is a multiple of what it is before and after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surge {
    pub times: f64,
    pub seconds: f64,
}
