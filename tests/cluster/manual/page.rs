//! Reads the example files and the commands of a page.
//!
//! A `yaml` block that starts with `# PATH` is a file. In a `console` block, a line that starts with `$ ` is a command, and
//! the lines below it are its output. A command must succeed, unless it ends in `# exits with N`.

pub enum Step {
    File { path: String, text: String },
    Command(Example),
}

pub struct Example {
    pub command: String,
    pub status: i32,
    output: Vec<String>,
}

impl Example {
    /// The first shown line that `real` does not have, in the order of the page. Line breaks and indents do not count,
    /// and `...` stands for any text.
    pub fn missing_line(&self, real: &str) -> Option<&str> {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let real = unwrapped(real);
        let mut rest = real.as_str();
        let mut skip_past = |part: &str| rest.split_once(&unwrapped(part)).map(|(_, after)| rest = after).is_some();
        self.output.iter().map(String::as_str).find(|line| !line.split("...").all(&mut skip_past))
    }
}

/// Panics at any other kind of block, unless its language is in `ignored`.
pub fn steps(page: &str, ignored: &[&str]) -> Vec<Step> {
    let mut steps = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        match (language, body.lines().next().and_then(|line| line.strip_prefix("# "))) {
            ("console", _) => steps.extend(examples(body).into_iter().map(Step::Command)),
            ("yaml", Some(path)) => steps.push(Step::File { path: path.into(), text: body.into() }),
            _ => assert!(ignored.contains(&language), "no test would read this block:\n{block}"),
        }
    }
    steps
}

fn examples(block: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    for line in block.lines() {
        if let Some(command) = line.strip_prefix("$ ") {
            let status = command.split_once("# exits with ").map_or(0, |(_, status)| status.parse().unwrap());
            examples.push(Example { command: command.into(), status, output: Vec::new() });
        } else {
            examples.last_mut().expect("a console block must start with a command").output.push(line.into());
        }
    }
    examples
}
