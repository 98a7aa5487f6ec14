//! The `scruff` command.

fn main() -> std::process::ExitCode {
    scruff_cli::main(std::env::args_os(), None).into()
}
