//! The chores that are a row of commands.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

fn run(line: &str) -> anyhow::Result<()> {
    eprintln!("$ {line}");
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = Command::new(program);
    command
        .args(arguments.split_whitespace())
        .current_dir(root())
        .env("RUSTDOCFLAGS", "-D warnings");
    // Some build scripts watch the variables that `cargo run` gave us, and would run again.
    for (name, _) in env::vars_os().filter(|(name, _)| {
        ["CARGO_PKG", "CARGO_MANIFEST"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
    }) {
        command.env_remove(name);
    }
    // Debian keeps its chess programs off root's PATH.
    let path = env::var_os("PATH").unwrap_or_default();
    command.env("PATH", env::join_paths(env::split_paths(&path).chain(["/usr/games".into()]))?);
    let status =
        command.status().with_context(|| format!("cannot run {program}; is it installed?"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}

/// Checks each crate that has features by itself, with every combination of them.
fn features() -> anyhow::Result<()> {
    let output = Command::new("cargo")
        .args(["metadata", "--no-deps", "--format-version", "1"])
        .current_dir(root())
        .output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let name = package["name"].as_str().unwrap_or_default();
        let all = package["features"].as_object().into_iter().flat_map(|features| features.keys());
        let features: Vec<_> =
            all.map(String::as_str).filter(|&feature| feature != "default").collect();
        // These take minutes, and the workspace's own check has all their features on.
        let subsets = if matches!(name, "tabiya" | "tabiya-app") { 1 } else { 1 << features.len() };
        for subset in (0..subsets).filter(|_| !features.is_empty()) {
            let chosen: Vec<_> = (0..features.len())
                .filter(|bit| subset >> bit & 1 == 1)
                .map(|bit| features[bit])
                .collect();
            run(&format!(
                "cargo clippy --quiet --package {name} --no-default-features --features={} -- -D warnings",
                chosen.join(",")
            ))?;
        }
    }
    Ok(())
}

pub fn ci() -> anyhow::Result<()> {
    features()?;
    [
        "cargo fmt --all --check",
        "cargo clippy --workspace --all-targets --locked -- -D warnings",
        "cargo doc --workspace --no-deps --lib",
        // Advisories need the network, so the workflow checks them apart.
        "cargo deny --workspace --exclude xtask check bans licenses sources",
        "actionlint .github/workflows/ci.yml",
        "cargo test --workspace",
    ]
    .into_iter()
    .try_for_each(run)
}

/// Returns the folder of the binaries.
pub fn build() -> anyhow::Result<PathBuf> {
    run("cargo build --release --package tabiya --package tabiya-engine")?;
    Ok(root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("release"))
}

pub fn stockfish() -> anyhow::Result<PathBuf> {
    tabiya_uci::find_stockfish()
        .context("Stockfish is not installed; install it or set STOCKFISH_PATH")
}

pub fn test_engine() -> anyhow::Result<()> {
    stockfish()?;
    run("cargo test --workspace --tests -- --ignored stockfish:: clients:: nats::")
}
