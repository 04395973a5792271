//! A command line to time, with the output that shows that it did its work.

use anyhow::{Result, ensure};

#[derive(Clone, Default)]
pub struct Job {
    pub args: Vec<String>,
    /// The files and directories that the command writes. They are deleted before each run.
    pub output_paths: Vec<&'static str>,
    /// The size of the thread pool, which is the number of cores by default.
    pub thread_count: Option<usize>,
    expected_texts: Vec<String>,
}

impl Job {
    /// `command` is split at whitespace.
    pub fn new(command: &str) -> Self {
        Self {
            args: command.split_whitespace().map(String::from).collect(),
            ..Self::default()
        }
    }

    /// Builds `accept RUNS` for every case, which writes the policy file of the working directory.
    pub fn from_acceptance(runs: &str) -> Self {
        Self::new(&format!("accept {runs} --case * --reason intended"))
            .with_output("evalcmp.toml")
            .with_text("Recorded in evalcmp.toml")
    }

    /// Builds `verify DIRECTORY`.
    pub fn from_verification(directory: &str) -> Self {
        Self::new(&format!("verify {directory}")).with_text("Verified")
    }

    pub fn with_output(mut self, path: &'static str) -> Self {
        self.output_paths.push(path);
        self
    }

    /// Expects `text` in the output.
    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        self.expected_texts.push(text.into());
        self
    }

    /// Expects `count` checks of `kind` in indented JSON.
    pub fn with_count(self, kind: &str, count: usize) -> Self {
        self.with_text(format!("\"{kind}\": {count}"))
    }

    /// Fails unless `output` has each expected text with no digit next to it.
    pub fn validate_output(&self, output: &str) -> Result<()> {
        let is_digit = |character: char| character.is_ascii_digit();
        for text in &self.expected_texts {
            let is_present = output.match_indices(text).any(|(start, _)| {
                !output[..start].ends_with(is_digit)
                    && !output[start + text.len()..].starts_with(is_digit)
            });
            ensure!(is_present, "expected `{text}` in the output: {output:.500}");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Job;

    #[test]
    fn output_must_have_the_exact_count() {
        let job = Job::new("diff")
            .with_text("20 regressed")
            .with_count("improved", 3);
        job.validate_output(r#"20 regressed {"improved": 3}"#)
            .unwrap();
        job.validate_output(r#"120 regressed {"improved": 3}"#)
            .unwrap_err();
        job.validate_output(r#"20 regressed {"improved": 30}"#)
            .unwrap_err();
    }
}
