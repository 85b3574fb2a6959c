//! The words that every layer shares: addresses, quantities, findings and limits.

pub mod address;
pub mod attr;
pub mod cells;
pub mod diagnostic;
pub mod dialect;
pub mod growth;
pub mod json;
pub mod keyword;
pub mod limits;
pub mod message;
pub mod naming;
pub mod order;
pub mod phrases;
pub mod template_type;
pub mod text;
pub mod units;
