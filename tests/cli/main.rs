//! Tests of the real binary. `SNAPSHOTS=overwrite cargo test` rewrites the snapshots and everything generated.
#![cfg(test)]

mod advice;
mod codes;
mod commands;
mod compatibility;
mod cost;
mod daily;
mod estates;
mod everything;
mod examples;
mod export;
mod expressions;
mod faults;
mod fuzz;
mod import;
mod language;
mod layers;
mod limits;
mod manual;
mod measured;
mod namesakes;
mod observed;
mod outputs;
mod plain_words;
mod planning;
mod policies;
mod refresh;
mod refusals;
mod replay;
mod review;
mod schemas;
mod secrets;
mod support;
mod survival;
mod terraform;
mod usage;
