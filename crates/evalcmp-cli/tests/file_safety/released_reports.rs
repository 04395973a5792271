//! A report that evalcmp 0.1.0 wrote verifies, even if this version judges its inputs differently.

use evalcmp::model::Sha256;

use crate::workspace::Workspace;

/// Copies a report whose gate passed in 0.1.0, which compared only the sets of labels and not their shares.
fn copy_released_report() -> Workspace {
    let workspace = Workspace::new(1);
    workspace.assert_exit("cp -r $FIXTURES/reports/judged-differently report", 0);
    workspace
}

/// Edits the file `name` of the report, and updates its digest and the manifest's checksum.
fn edit_with_digests(workspace: &Workspace, name: &str, pattern: &str, replacement: &str) {
    const MANIFEST: &str = "report/evalcmp-report.json";
    let original = workspace.read_file(name);
    let edited = original.replacen(pattern, replacement, 1);
    assert_ne!(edited, original);
    workspace.write_file(name, &edited);
    let [old_digest, new_digest] =
        [original, edited].map(|text| Sha256::from_content(text).to_string());
    let manifest = workspace
        .read_file(MANIFEST)
        .replacen(&old_digest, &new_digest, 1);
    let fields: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    let checksum = fields["seal"].as_str().unwrap();
    let new_checksum = Sha256::from_content(manifest.replace(checksum, "")).to_string();
    workspace.write_file(MANIFEST, &manifest.replace(checksum, &new_checksum));
}

#[test]
fn gate_that_only_the_release_passed_verifies_but_is_not_passed() {
    let workspace = copy_released_report();
    let output = workspace.assert_exit("evalcmp verify report", 0);
    let expected = "The gate passed in the report, and failed when compared again.";
    assert!(output.contains(expected), "{output}");
    workspace.assert_exit("evalcmp verify report --require-passed", 1);
}

#[test]
fn edited_file_is_refused() {
    let workspace = copy_released_report();
    workspace.assert_exit("echo >> report/summary.md; evalcmp verify report", 2);
}

#[test]
fn edit_is_refused_even_with_updated_digests() {
    for (name, pattern, replacement) in [
        (
            "report/diff.json",
            r#""gate_passed": true"#,
            r#""gate_passed": false"#,
        ),
        ("report/summary.md", "Gate passed", "Gate failed"),
        ("report/index.html", "Gate passed", "Gate failed"),
        ("report/current.jsonl", "unsafe", "safe"),
        ("report/evalcmp-report.json", "\"0.1.0\"", "\"0.1.9\""),
    ] {
        let workspace = copy_released_report();
        edit_with_digests(&workspace, name, pattern, replacement);
        let output = workspace.assert_exit("evalcmp verify report", 2);
        assert!(output.contains("verification failed"), "{name}: {output}");
    }
}

#[test]
fn inputs_that_only_the_release_compared_verify_but_are_not_passed() {
    let workspace = Workspace::new(1);
    let command = "evalcmp verify $FIXTURES/reports/repeated-pool";
    let output = workspace.assert_exit(command, 0);
    assert!(
        output.contains("this version refuses the comparison"),
        "{output}"
    );
    workspace.assert_exit(&format!("{command} --require-passed"), 1);
}
