//! One error type for everything that a front end has to show.

use std::fmt;

use zrf_syntax::Report;

/// One or more reports, of which at least one is an error.
#[derive(Clone, Debug)]
pub struct Error {
    pub reports: Vec<Report>,
    /// `None` if it lies in what the caller passed.
    pub cause: Option<ErrorCause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCause {
    File,
    Rules,
    Variant,
    SavedGame,
    /// The rules failed in play.
    Fault,
}

impl Error {
    pub fn new(message: impl ToString, hint: impl Into<Option<String>>) -> Error {
        Report::error(message).with_hint(hint).into()
    }

    /// Gives it a cause, unless a deeper one is known.
    pub(crate) fn caused_by(self, cause: ErrorCause) -> Error {
        Error { cause: self.cause.or(Some(cause)), ..self }
    }
}

impl From<Vec<Report>> for Error {
    fn from(reports: Vec<Report>) -> Error {
        Error { reports, cause: None }
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Error {
        Error::from(vec![report])
    }
}

impl From<Box<Report>> for Error {
    fn from(report: Box<Report>) -> Error {
        Error::from(*report)
    }
}

impl From<zrf_package::Error> for Error {
    fn from(error: zrf_package::Error) -> Error {
        Error::new(error, None).caused_by(ErrorCause::File)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let errors: Vec<String> =
            self.reports.iter().filter(|report| report.is_error()).map(Report::to_string).collect();
        out.write_str(&errors.join("\n"))
    }
}

impl std::error::Error for Error {}
