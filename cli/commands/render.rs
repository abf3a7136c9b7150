//! `zrf render`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use serde_json::json;
use zrf_game::{Error, Game};
use zrf_package::has_extension;
use zrf_picture::{Gallery, Painter, Scene, Snapshot, View, limits};
use zrf_syntax::Report;

use crate::args::{Common, ViewArgs};
use crate::output::{Failure, Outcome};
use crate::reports;

#[derive(Args)]
pub struct RenderArgs {
    #[command(flatten)]
    game: ViewArgs,
    /// A .png or .svg for the position, or a .gif for the moves that led to it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Pixels on the longer side [default: the size in the rules file, up to 2400]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(16..=i64::from(limits::SIDE)))]
    size: Option<u32>,
    /// Turn the board round, as far as the rules allow
    #[arg(long)]
    flip: bool,
    /// Name the positions: along the edges of a grid, and otherwise on each
    #[arg(long)]
    coordinates: bool,
    /// Mark where the last move began and ended
    #[arg(long)]
    last_move: bool,
    /// Show the pieces off the board, as is done anyway for captured pieces that can be dropped
    #[arg(long)]
    reserves: bool,
    /// How long a GIF shows each position; the last stays four times as long
    #[arg(long, value_name = "TIME", default_value = "800ms", value_parser = humantime::parse_duration)]
    delay: Duration,
    /// Draw each piece of the set with its name, in place of the board
    #[arg(long, conflicts_with_all = ["flip", "coordinates", "last_move", "reserves"])]
    sheet: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Svg,
    Gif,
}

pub fn render(common: &Common, args: &RenderArgs) -> Outcome {
    let formats = [("png", Format::Png), ("svg", Format::Svg), ("gif", Format::Gif)];
    let Some((_, format)) = formats.into_iter().find(|(ending, _)| has_extension(&args.output, ending))
    else {
        return Err(Failure::Usage(format!("{} must end in .png, .svg or .gif", args.output.display())));
    };
    let mut game = args.game.open(common)?;
    let gallery = common.gallery(&game)?;
    let scenes = args.scenes(&mut game, &gallery, format)?;
    let (bytes, (width, height)) = args.encode(scenes, format)?;
    common.write_anew(&args.output, &bytes)?;
    let file = args.output.display().to_string();
    let answer = json!({
        "substitutes": Vec::from_iter(gallery.flaws.iter().map(|flaw| &flaw.name)),
        "unmatched": Vec::from_iter(gallery.unmatched.iter().map(|file| file.display().to_string())),
        "file": file,
        "width": width,
        "height": height,
    });
    common.answer(answer, format!("Wrote {file}, {width} by {height} pixels."))
}

/// Made one at a time, since a long game on a large board has many.
type Scenes<'a> = Box<dyn ExactSizeIterator<Item = Scene> + 'a>;

impl RenderArgs {
    fn scenes<'a>(&self, game: &mut Game, gallery: &'a Gallery, format: Format) -> Result<Scenes<'a>, Error> {
        if self.sheet {
            return Ok(Box::new([Scene::contact_sheet(gallery)].into_iter()));
        }
        let snapshots =
            if format == Format::Gif { Snapshot::history(game)? } else { vec![Snapshot::of(game)?] };
        let reserves =
            self.reserves || snapshots.iter().any(|snapshot| snapshot.has_pieces_in_hand(game.rules()));
        let view =
            View { flip: self.flip, coordinates: self.coordinates, last_move: self.last_move, reserves };
        if self.flip && !view.turns(game.rules()) {
            reports::print(&[Report::warning(
                "this game's rules prevent flipping, so the board is not turned",
            )]);
        }
        Ok(Box::new(snapshots.into_iter().map(move |snapshot| Scene::new(gallery, &snapshot, view))))
    }

    /// The file, and its width and height.
    fn encode(&self, scenes: Scenes, format: Format) -> Result<(Vec<u8>, (u32, u32)), Error> {
        let mut scenes = scenes.peekable();
        let first = scenes.peek().expect("every game has a position");
        let pixels = first.pixels(self.size);
        let bytes = match format {
            Format::Png => Painter::default().paint(first, self.size)?.to_png(),
            Format::Svg => first.to_svg(self.size).into_bytes(),
            Format::Gif => zrf_picture::gif(scenes, self.size, self.delay)?,
        };
        Ok((bytes, pixels))
    }
}
