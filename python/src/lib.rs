//! The native part of the Python package. `zrf/_zrf.pyi` has its types and documentation.

mod actions;
mod batch;
mod error;
mod game;
mod legal;
mod observation;
mod space;
mod thinking;

use std::ffi::OsString;

use pyo3::prelude::*;

#[pyfunction]
fn run_command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| zrf_cli::run(words))
}

#[pyfunction]
fn built_in_games() -> Vec<&'static str> {
    space::loader().store.built_in_games()
}

#[pymodule]
fn _zrf(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<game::Game>()?;
    module.add_class::<batch::Batch>()?;
    module.add("Error", module.py().get_type::<error::Error>())?;
    module.add("CHANCE", game::CHANCE)?;
    module.add("TERMINAL", game::TERMINAL)?;
    module.add_function(wrap_pyfunction!(built_in_games, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
