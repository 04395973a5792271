//! The wheels, and the Python package from the repository's URL. pip builds each, as it does for a user.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::fixture::{INSPECT_FIXTURE, check_comparison, check_program, check_regression};
use super::shared_build::{PROFILE_ARGS, format_git_url, get_target_directory};
use crate::virtual_environment::Environment;
use crate::workspace::{capture_stdout, get_workspace_root, run_command};

const MATURIN_ARGS: &str = "--profile dev --locked";

const MODULE_SCRIPT: &str = "\
import sys, evalcmp
diff = evalcmp.compare(*sys.argv[1:])
diff.write_report('report')
assert evalcmp.verify('report').gate_passed == diff.passed
print(diff)
sys.exit(not diff.passed)
";

/// A test that passes under pytest whether or not its check does.
const TEST_SOURCE: &str = "\
import os

def test_refund(record_case):
    record_case(input='Refund?').add_check('exact', os.environ['ANSWER'] == '14 days')
";

/// The wheel is built from the working tree, and reuses the artifacts of `maturin develop`.
pub(super) fn check_package_wheel(directory: &Path) -> Result<()> {
    let environment = Environment::create("python3", directory.join("package-wheel"))?;
    environment.install_wheel(|command| {
        command
            .arg(get_workspace_root().join("crates/evalcmp-py"))
            .env("MATURIN_PEP517_ARGS", MATURIN_ARGS)
    })?;
    environment.check_package("the wheel")
}

pub(super) fn check_binary_wheel(directory: &Path) -> Result<()> {
    let environment = Environment::create("python3", directory.join("binary-wheel"))?;
    environment.install_wheel(|command| add_git_requirement(command, "evalcmp-cli"))?;
    check_program(
        "the wheel of the binary",
        &environment.get_program_path("evalcmp"),
        &INSPECT_FIXTURE,
    )
}

pub(super) fn check_package_from_git(directory: &Path) -> Result<()> {
    let environment = Environment::create("python3", directory.join("package-git"))?;
    run_command(add_git_requirement(
        &mut environment.build_pip_command("install"),
        "evalcmp-py",
    ))?;
    environment.check_package("the git URL")
}

/// Makes the pip `command` build `crate_name` from a clone, with the shared build settings.
fn add_git_requirement<'a>(command: &'a mut Command, crate_name: &str) -> &'a mut Command {
    let profile_args = PROFILE_ARGS.map(|word| format!("'{word}'")).join(" ");
    command
        .arg(format!(
            "git+{}#subdirectory=crates/{crate_name}",
            format_git_url()
        ))
        .env(
            "MATURIN_PEP517_ARGS",
            format!("{MATURIN_ARGS} {profile_args}"),
        )
        .env("CARGO_TARGET_DIR", get_target_directory())
}

impl Environment {
    /// Builds the wheel whose source `add_source` gives to `pip wheel`, and installs that file.
    fn install_wheel(&self, add_source: impl FnOnce(&mut Command) -> &mut Command) -> Result<()> {
        run_command(add_source(
            self.build_pip_command("wheel")
                .args(["--wheel-dir", "wheels"]),
        ))?;
        run_command(self.build_pip_command("install").args([
            "--no-index",
            "--find-links",
            "wheels",
            "evalcmp",
        ]))
    }

    /// Runs the module and the command with no other package installed, and then the plugin.
    fn check_package(&self, origin: &str) -> Result<()> {
        check_comparison(
            &format!("the module from {origin}"),
            Command::new(self.get_program_path("python")).args(["-c", MODULE_SCRIPT]),
            &INSPECT_FIXTURE,
        )?;
        check_program(
            &format!("the command from {origin}"),
            &self.get_program_path("evalcmp"),
            &INSPECT_FIXTURE,
        )?;

        run_command(self.build_pip_command("install").arg("pytest"))?;
        let project_directory = tempfile::tempdir()?;
        fs::write(project_directory.path().join("test_bot.py"), TEST_SOURCE)?;
        let build_pytest_command = |answer: &str| {
            let mut command = Command::new(self.get_program_path("pytest"));
            command
                .arg("--evalcmp-baseline=baseline.jsonl")
                .env("ANSWER", answer)
                .current_dir(&project_directory);
            command
        };
        capture_stdout(build_pytest_command("14 days").arg("--evalcmp-update"))?;
        capture_stdout(&mut build_pytest_command("14 days"))?;
        check_regression(
            &format!("the plugin from {origin}"),
            &mut build_pytest_command("30 days"),
        )
    }
}
