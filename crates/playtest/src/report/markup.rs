//! HTML in which text can only ever be text.

use std::fmt;

use zrf_game::words::markup_escaped;

/// Markup that is safe. It is made by [`html!`], which escapes all that is put into its template.
#[derive(Clone, Default)]
pub(super) struct Html(pub String);

pub(super) trait Content {
    fn to_html(&self) -> Html;
}

/// `format!` for markup. The template must name no variables, since those would not be escaped.
macro_rules! html {
    ($template:literal $(, $content:expr)* $(,)?) => {
        // Going through `concat!` makes it an error to name a variable.
        $crate::report::markup::Html(format!(
            concat!($template)
            $(, $crate::report::markup::Content::to_html(&$content).0)*
        ))
    };
}
pub(super) use html;

impl Content for Html {
    fn to_html(&self) -> Html {
        self.clone()
    }
}

impl<T: fmt::Display> Content for T {
    fn to_html(&self) -> Html {
        let text = self.to_string().replace(char::is_control, " ");
        Html(markup_escaped(&text))
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Html {
        Html(parts.into_iter().map(|part| part.0).collect())
    }
}

/// To one decimal, which is enough for a coordinate and for a reader.
pub(super) fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 10.0).round() / 10.0
}
