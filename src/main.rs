fn main() -> std::process::ExitCode {
    storage_gate::cli::main()
}
