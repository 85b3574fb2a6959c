//! One resource of a template, as it is written.

use std::ops::Range;
use std::rc::Rc;

use super::tree::Node;

#[derive(Clone)]
pub struct Resource {
    pub id: Rc<str>,
    pub at: Range<usize>,
    /// Its type, once SAM is done with it.
    pub kind: Rc<str>,
    /// The type of the SAM event that it is written as.
    pub event: Option<Rc<str>>,
    pub properties: Node,
    /// What is beside `Properties`, such as `Condition`.
    pub attributes: Node,
}
