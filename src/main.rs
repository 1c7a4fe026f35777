//! The `puzzlehall` program.

fn main() -> std::process::ExitCode {
    puzzlehall::run_command_line()
}
