//! Weights as a file: a line of text, then each number in two bytes, then a CRC-32 of all that. Low bytes come first.

use zrf_game::{Error, Game};
use zrf_rules::hints::Method;
use zrf_rules::keywords::Keyword;
use zrf_syntax::File;

use super::weights::Weights;

const VERSION: &str = "1";
/// A stored number is this many times the weight.
const SCALE: f32 = 2048.0;
const NO_METHOD: &str = "-";

impl Weights {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let outputs = self.outputs.iter_mut().flat_map(|(weights, bias)| weights.iter_mut().chain([bias]));
        self.rows.iter_mut().flatten().chain(outputs).chain([&mut self.trust])
    }

    pub fn to_file(&self, game: &Game) -> Vec<u8> {
        let method = self.method.map_or(NO_METHOD, Method::word);
        let mut bytes =
            format!("zrf weights {VERSION} {} {method} {}\n", game.fingerprint(), self.games).into_bytes();
        bytes.extend(
            self.clone().numbers().flat_map(|number| ((*number * SCALE).round() as i16).to_le_bytes()),
        );
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_file(file: &File, game: &Game) -> Result<Weights, Error> {
        Weights::read(&file.bytes, game).map_err(|why| {
            let hint = "`zrf learn` makes new ones, and --no-weights does without".to_owned();
            Error::new(format!("cannot use the weights in {}: {why}", file.path.display()), hint)
        })
    }

    fn read(bytes: &[u8], game: &Game) -> Result<Weights, String> {
        const DAMAGED: &str = "the file is damaged";
        let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let words: Vec<&str> = str::from_utf8(line).unwrap_or_default().split(' ').collect();
        let (fingerprint, method, games) = match words[..] {
            ["zrf", "weights", VERSION, fingerprint, method, games] => (fingerprint, method, games),
            ["zrf", "weights", VERSION, ..] => return Err(DAMAGED.to_owned()),
            ["zrf", "weights", ..] => return Err("they need a later zrf".to_owned()),
            _ => return Err("the file was not written by `zrf learn`".to_owned()),
        };
        let (checked, _) = bytes
            .split_last_chunk()
            .filter(|(checked, sum)| crc32fast::hash(checked).to_le_bytes() == **sum)
            .ok_or(DAMAGED)?;
        if fingerprint != game.fingerprint() {
            return Err("they were learnt for other rules".to_owned());
        }
        let mut weights = Weights::neutral(game.rules())?;
        let stored = checked
            .get(line.len() + 1..)
            .filter(|rest| rest.len() == 2 * weights.numbers().count())
            .ok_or(DAMAGED)?;
        for (number, &pair) in weights.numbers().zip(stored.as_chunks().0) {
            *number = f32::from(i16::from_le_bytes(pair)) / SCALE;
        }
        Ok(Weights { method: Method::parse(method), games: games.parse().map_err(|_| DAMAGED)?, ..weights })
    }
}
