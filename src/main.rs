fn main() -> std::process::ExitCode {
    brokerplan::main()
}
