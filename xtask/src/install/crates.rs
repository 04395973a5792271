//! The crate archives that would be published: the binary, and the library as a dependency of a new crate.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::fixture::{INSPECT_FIXTURE, NATIVE_FIXTURE, check_program};
use super::shared_build::{PROFILE_ARGS, get_target_directory};
use crate::workspace::{build_cargo_command, capture_stdout, run_command};

const BINARY_CRATE: &str = "evalcmp-cli";
const LIBRARY_CRATES: [&str; 5] = [
    "evalcmp",
    "evalcmp-diff",
    "evalcmp-load",
    "evalcmp-model",
    "evalcmp-render",
];
/// The library must not depend on these when its default features are off.
const OPTIONAL_DEPENDENCIES: [&str; 5] = ["zip", "zstd", "quick-xml", "maud", "clap"];

/// A program that takes the arguments of `evalcmp diff` and uses only the library.
const CONSUMER_SOURCE: &str = r#"fn main() -> Result<(), evalcmp::Error> {
    let paths: Vec<String> = std::env::args().skip(2).collect();
    let diff = evalcmp::compare_files(&paths[0], &paths[1], &evalcmp::Policy::default())?;
    print!("{}", evalcmp::summary(&diff));
    std::process::exit(i32::from(!diff.passed()))
}
"#;

pub(super) fn check_packaged_crates(directory: &Path) -> Result<()> {
    let version = read_package_version()?;
    unpack_crates(directory, &version)?;
    let binary_directory = directory.join(format!("{BINARY_CRATE}-{version}"));
    build_project(&binary_directory)?;
    check_program(
        "the binary from its crate",
        &get_target_directory().join("debug/evalcmp"),
        &INSPECT_FIXTURE,
    )?;
    let full_consumer = build_consumer(directory, &version, true)?;
    check_program(
        "the library with default features",
        &full_consumer,
        &INSPECT_FIXTURE,
    )?;
    let minimal_consumer = build_consumer(directory, &version, false)?;
    check_program(
        "the library with no features",
        &minimal_consumer,
        &NATIVE_FIXTURE,
    )
}

/// Packages the crates and unpacks them in `directory`, where they replace those of the registry.
fn unpack_crates(directory: &Path, version: &str) -> Result<()> {
    // Cargo's own verification caches sibling crates by version, so it would build the sources of an earlier run.
    run_command(
        build_cargo_command("package --quiet --locked --allow-dirty --no-verify --workspace")
            .args(["--exclude", "xtask", "--exclude", "evalcmp-py"])
            .arg("--target-dir")
            .arg(get_target_directory()),
    )?;
    for name in LIBRARY_CRATES.into_iter().chain([BINARY_CRATE]) {
        let archive = get_target_directory().join(format!("package/{name}-{version}.crate"));
        run_command(
            Command::new("tar")
                .arg("-xzmf")
                .arg(archive)
                .current_dir(directory),
        )?;
    }
    let patches =
        LIBRARY_CRATES.map(|name| format!("{name} = {{ path = \"{name}-{version}\" }}\n"));
    fs::create_dir_all(directory.join(".cargo"))?;
    fs::write(
        directory.join(".cargo/config.toml"),
        format!("[patch.crates-io]\n{}", patches.concat()),
    )?;
    Ok(())
}

fn build_project(project_directory: &Path) -> Result<()> {
    run_command(
        build_cargo_command("build --quiet --target-dir")
            .arg(get_target_directory())
            .args(PROFILE_ARGS)
            .current_dir(project_directory),
    )
}

/// Builds a new crate that depends on the packaged sources, and returns the path of its binary.
fn build_consumer(directory: &Path, version: &str, default_features: bool) -> Result<PathBuf> {
    let manifest = format!(
        "[package]\nname = \"consumer\"\nedition = \"2024\"\n\n[dependencies]\n\
         evalcmp = {{ version = \"{version}\", default-features = {default_features} }}\n"
    );
    let project_directory = directory.join(format!("consumer-{default_features}"));
    fs::create_dir_all(project_directory.join("src"))?;
    fs::write(project_directory.join("Cargo.toml"), manifest)?;
    fs::write(project_directory.join("src/main.rs"), CONSUMER_SOURCE)?;
    build_project(&project_directory)?;

    let optional_dependencies = list_optional_dependencies(&project_directory)?;
    ensure!(
        default_features != optional_dependencies.is_empty(),
        "with default-features = {default_features}, the optional dependencies are {optional_dependencies:?}"
    );
    Ok(get_target_directory().join("debug/consumer"))
}

/// Lists the `OPTIONAL_DEPENDENCIES` that are in the dependency tree of the project.
fn list_optional_dependencies(project_directory: &Path) -> Result<Vec<&'static str>> {
    let tree = capture_stdout(
        build_cargo_command("tree --edges normal --prefix none").current_dir(project_directory),
    )?;
    Ok(OPTIONAL_DEPENDENCIES
        .into_iter()
        .filter(|name| tree.contains(&format!("\n{name} v")))
        .collect())
}

fn read_package_version() -> Result<String> {
    let package_id = capture_stdout(&mut build_cargo_command("pkgid --package evalcmp"))?;
    let (_, version) = package_id
        .trim()
        .rsplit_once(['#', '@'])
        .context("the package id has no version")?;
    Ok(version.to_owned())
}
