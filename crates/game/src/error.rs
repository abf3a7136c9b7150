//! One error type for everything that a front end has to show.

use std::fmt;

use zrf_syntax::Report;

/// One or more reports, of which at least one is an error.
#[derive(Clone, Debug)]
pub struct Error(pub Vec<Report>);

impl Error {
    pub fn new(message: impl ToString, hint: impl Into<Option<String>>) -> Error {
        Report::error(message).with_hint(hint).into()
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Error {
        Error(vec![report])
    }
}

impl From<Box<Report>> for Error {
    fn from(report: Box<Report>) -> Error {
        Error::from(*report)
    }
}

impl From<zrf_package::Error> for Error {
    fn from(error: zrf_package::Error) -> Error {
        Error::new(error, None)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let errors: Vec<String> =
            self.0.iter().filter(|report| report.is_error()).map(Report::to_string).collect();
        out.write_str(&errors.join("\n"))
    }
}

impl std::error::Error for Error {}
