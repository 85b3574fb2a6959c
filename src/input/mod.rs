//! Users' files in, the model out.

pub mod broker_settings;
pub mod cloudformation;
pub mod config;
pub mod consent;
pub mod history;
pub mod import;
pub mod matching;
pub mod msk_topic_configs;
pub mod sharing;
pub mod terraform;
pub mod usage;
