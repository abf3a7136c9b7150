//! `zrf pack`.

mod packer;

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use zrf_game::Error;
use zrf_package::{Spot, has_extension};

use self::packer::Packer;
use crate::args::{Common, Start};
use crate::output::{Failure, Outcome, counted};

#[derive(Args)]
pub struct PackArgs {
    /// A built-in name, a .zrf file, a .zip package or a .zsg saved game
    game: PathBuf,
    /// The zip to write or replace [default: the game's name with .zip, if there is no such file]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write only the board and pieces, as an image pack of BMPs
    #[arg(long)]
    pictures_only: bool,
}

pub fn pack(common: &Common, args: &PackArgs) -> Outcome {
    if !args.pictures_only && (!common.images.is_empty() || common.pieces.is_some()) {
        return Err(Failure::Usage(
            "--images and --pieces go with --pictures-only: a whole game has all its own sets".into(),
        ));
    }
    let output = args.output(common)?;
    let game = common.open(&args.game, &Start::default())?;
    let mut packer = Packer::new(common.loader()?);
    if args.pictures_only {
        for (name, bytes) in zrf_picture::bitmaps(&common.gallery(&game)?)? {
            packer.bundle.add(Spot::default().follow(&name), bytes);
        }
    } else {
        packer.add_game(game.path(), &args.game)?;
    }
    let Packer { bundle, missing, .. } = packer;
    let zip =
        bundle.to_zip().map_err(|error| Error::new(format!("cannot make the archive: {error}"), None))?;
    common.write_anew(&output, &zip)?;
    let files: Vec<String> = bundle.members().into_keys().collect();
    let text = format!(
        "Wrote {}, with {}:\n  {}",
        output.display(),
        counted(files.len(), "file"),
        files.join("\n  ")
    );
    common.answer(json!({"file": output.display().to_string(), "files": files, "missing": missing}), text)
}

impl PackArgs {
    fn output(&self, common: &Common) -> Result<PathBuf, Failure> {
        let usual =
            PathBuf::from(format!("{}.zip", self.game.file_stem().unwrap_or("game".as_ref()).display()));
        match &self.output {
            Some(output) if has_extension(output, "zip") => Ok(output.clone()),
            Some(output) => Err(Failure::Usage(format!("{} must end in .zip", output.display()))),
            None if usual.exists() && !common.force => Err(Error::new(
                format!("{} exists already", usual.display()),
                "name the file with -o".to_owned(),
            )
            .into()),
            None => Ok(usual),
        }
    }
}
