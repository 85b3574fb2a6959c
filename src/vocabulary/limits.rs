//! The largest input that brokerplan accepts. Each is far above real use, and keeps a mistake quick to report.

/// Bytes of HCL in one run, and of one file that an expression reads. The parser needs fifty times as much memory.
pub const CONFIG_BYTES: u64 = 12 << 20;
/// Names, digits and marks in one file of HCL, which can be dense enough to need far more than that.
pub const TOKENS: usize = 3_000_000;
/// Bytes of a state, or of a file given to `--terraform`, `import` or `simulate`.
pub const INPUT_BYTES: u64 = 256 << 20;
/// A saved plan holds two states, and every move.
pub const SAVED_PLAN_BYTES: u64 = 512 << 20;
/// Values in the parts of a Terraform plan that are read.
pub const JSON_VALUES: usize = 8_000_000;
/// Values in a state. `REPLICAS` at factor 1 come to three quarters of it.
pub const STATE_VALUES: usize = 20_000_000;
/// Values in one described cluster, topic or mapping, or within the brackets of a YAML file.
pub const DESCRIPTION_VALUES: usize = 1_000_000;
/// Values in one CloudFormation template, where an alias counts as a copy.
pub const TEMPLATE_VALUES: usize = 1_000_000;
/// Steps to evaluate all the templates of one side: one for each expression, and each 64 bytes that it makes.
pub const TEMPLATE_STEPS: usize = 2_000_000;
/// Expressions and conditions of a template that wait for one another.
pub const TEMPLATE_DEPTH: usize = 400;
/// Stacks on one side, with the nested ones.
pub const STACKS: usize = 2_000;
/// Brackets in the source, and collections within collections.
pub const NESTING: usize = 60;
/// Expressions that wait for one another through references.
pub const EVALUATION_DEPTH: usize = 4_000;
/// Steps of evaluation: one for each expression and each element that it makes.
pub const EVALUATION_STEPS: u64 = 20_000_000;
/// Elements, at any depth, in one value.
pub const VALUE_ELEMENTS: u64 = 4_000_000;
pub const MODULE_DEPTH: usize = 16;
/// Resources, modules and dynamic blocks after expansion.
pub const INSTANCES: usize = 200_000;
/// Brokers in one cluster.
pub const BROKERS: u32 = 1_000;
/// Brokers in all clusters.
pub const TOTAL_BROKERS: u64 = 200_000;
/// Replicas in all clusters whose placement is planned.
pub const REPLICAS: u64 = 3_000_000;
/// Above this replication factor, a replica counts as several of `REPLICAS`.
pub const USUAL_FACTOR: u32 = 4;
/// Moves that `--verbose` lists in one plan.
pub const LISTED_MOVES: usize = 100_000;
pub const REPLICATION_FACTOR: u32 = 32;
/// Days of traffic in one replay.
pub const REPLAY_DAYS: u64 = 400;
pub const REPLAY_ROWS: usize = 1_000_000;
/// The stack of the thread that does the work, enough for `EVALUATION_DEPTH` in a debug build.
pub const STACK_BYTES: usize = 128 << 20;
