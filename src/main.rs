//! The `speedfactor` program.

fn main() -> std::process::ExitCode {
    speedfactor::cli::main()
}
