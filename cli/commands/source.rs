//! The commands that show what became of a rules file: `expand` and `disasm`.

use std::path::Path;

use clap::Args;
use serde_json::json;
use zrf_game::{Error, choose_variant};
use zrf_package::has_extension;

use crate::args::{Common, GameArgs};
use crate::output::Outcome;

pub fn expand(common: &Common, file: &Path) -> Outcome {
    let loader = common.loader()?;
    let mut path = loader.locate(file)?;
    if has_extension(&path, "zsg") {
        path = loader.open(&path, None)?.path().to_owned();
    }
    let mut file = loader.read_rules(&loader.main_file(&path)?)?;
    let variant =
        common.variant.as_deref().map(|wanted| choose_variant(file.variants(), wanted)).transpose()?;
    let forms = file.expand(variant).map(|form| form.map(|form| zrf_syntax::pretty(&form)));
    let text = forms.collect::<Result<Vec<_>, _>>().map_err(Error::from)?.join("\n\n");
    common.answer(json!(text), text)
}

#[derive(Args)]
pub struct DisasmArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Say instead how fast each block runs, and which code keeps it from running faster
    #[arg(long)]
    pub explain: bool,
}

pub fn disasm(common: &Common, args: &DisasmArgs) -> Outcome {
    let game = args.game.open(common)?;
    let text = if args.explain {
        let (summary, points) = zrf_explain::speed(&game);
        points.iter().fold(summary, |text, point| format!("{text}\n\n{point}"))
    } else {
        game.machine().program().listing()
    };
    common.answer(json!(text), text)
}
