//! Fixtures in which the line of each finding ends in `# SEVERITY RULE WORDS`.

use std::fs;

use crate::support::Checked;

/// The file, the line, and the rest of the comment.
pub fn marks(path: &str) -> Vec<(String, usize, String)> {
    let mut marks = Vec::new();
    for entry in walkdir::WalkDir::new(path).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        for (index, line) in fs::read_to_string(entry.path()).unwrap().lines().enumerate() {
            let mark = line.split_once(" # ").map(|(_, mark)| mark.to_owned());
            marks.extend(mark.map(|mark| (entry.path().display().to_string(), index + 1, mark)));
        }
    }
    marks.sort();
    marks
}

/// Returns the findings if they differ from the marks in the files under `path`.
pub fn mismatch(path: &str, mut checked: Checked) -> Option<String> {
    let marks = marks(path);
    checked.findings.sort_by_key(|finding| (finding.file.clone(), finding.line));
    let is_right = checked.output.code != Some(2)
        && checked.findings.len() == marks.len()
        && checked.findings.iter().zip(&marks).all(|(finding, (file, line, mark))| {
            let words = mark.strip_prefix(&format!("{} {} ", finding.severity, finding.rule));
            (&finding.file, &finding.line) == (file, line) && words.is_some_and(|words| finding.says(words))
        });
    let found = checked.findings.iter().map(|f| format!("  {}: {} {} {}\n", f.line, f.severity, f.rule, f.message));
    (!is_right).then(|| format!("{path}\n{}{}", found.collect::<String>(), checked.output.stderr))
}
