//! Lays out rules text.

const LINE_WIDTH: usize = 100;

/// `(head item…)` on new lines, as many as it needs.
pub(crate) fn list(indent: usize, head: &str, items: impl IntoIterator<Item = String>) -> String {
    let mut text = format!("\n{:indent$}({head}", "");
    let mut width = text.len();
    for item in items {
        if width + item.len() >= LINE_WIDTH {
            text += &format!("\n{:indent$} ", "");
            width = indent + 1;
        }
        text += &format!(" {item}");
        width += item.len() + 1;
    }
    text + ")"
}

/// Each of the lines as a comment.
pub(crate) fn comment(lines: &str) -> String {
    lines.lines().map(|line| format!("; {line}\n")).collect()
}

/// All of a file that comes before its boards.
pub(crate) fn preamble(header: &str, origin: &str, library: &str) -> String {
    format!("{}{}(version \"2.0\")\n\n(include \"lib/{library}.zrf\")\n", comment(header), comment(origin))
}
