//! The `evalcmp` binary.

use std::process::ExitCode;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // A vector of 512 KiB or more then grows without a copy, which would add to the peak memory.
    #[cfg(feature = "mimalloc")]
    mimalloc::option_set(mimalloc::sys::mi_option_remap_threshold, 512);
    evalcmp_cli::run_cli(std::env::args_os()).into()
}
