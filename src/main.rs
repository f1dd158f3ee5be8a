//! The `calibra` command.

fn main() -> std::process::ExitCode {
    calibra::cli::main()
}
