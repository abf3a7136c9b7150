//! The one exception.

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pyo3::create_exception!(zrf, Error, PyValueError, "A mistake in the rules, or in a move or position.");

pub fn raised(error: zrf_game::Error) -> PyErr {
    Error::new_err(error.reports.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
}
