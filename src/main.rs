//! The `brokerplan` command. There is no Rust API: the product is the command and its file formats. Nor is there a
//! library, in which the compiler would have to optimise every trait's code, used or not.
//!
//! `docs/architecture.md` has the order of these layers, and the job of each.

mod cli;
mod engine;
mod host;
mod input;
mod knowledge;
mod language;
mod model;
mod ops;
mod output;
mod store;
mod vocabulary;

// The system's allocator takes a quarter of a large plan's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // A release build doesn't unwind, and an abort would end it with a signal in place of an exit code.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(1);
    }));
    cli::main()
}
