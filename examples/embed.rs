//! A game inside a program of your own, with its rules compiled in: `cargo run --example embed`.

use std::error::Error;
use std::io::{self, BufRead, Write};

use zrf::{Game, Limit, Opponent};

const RULES: &str = include_str!("hexapawn.zrf");

fn main() -> Result<(), Box<dyn Error>> {
    play(io::stdin().lock(), &mut io::stdout())
}

fn play(input: impl BufRead, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let (mut game, mut opponent, mut lines) = (Game::from_rules(RULES)?, Opponent::new(), input.lines());
    while !game.is_over() {
        if game.to_move() == "White" {
            draw(&game, out)?;
            let Some(line) = lines.next() else { return Ok(()) };
            if let Err(refusal) = game.play_text(&line?) {
                writeln!(out, "{refusal}")?;
            }
        } else if let Some(reply) = opponent.choose(&game, Limit::Depth(8))? {
            writeln!(out, "Black plays {reply}")?;
            game.play(&reply)?;
        }
    }
    if let Some(verdict) = game.verdict("White") {
        writeln!(out, "Your result: {verdict:?}")?;
    }
    Ok(())
}

fn draw(game: &Game, out: &mut impl Write) -> io::Result<()> {
    let pieces = game.pieces();
    for rank in ["3", "2", "1"] {
        let squares = ["a", "b", "c"].map(|file| {
            let piece = pieces.iter().find(|piece| piece.at == format!("{file}{rank}"));
            piece.map_or(".", |piece| &piece.owner[..1])
        });
        writeln!(out, "{rank}  {}", squares.join(" "))?;
    }
    let moves = game.moves().iter().filter_map(|it| Some(format!("{}-{}", it.origin()?, it.destination()?)));
    writeln!(out, "   a b c\nYour move: {}", moves.collect::<Vec<_>>().join(", "))
}

/// Black wins Hexapawn whatever White does, so White may as well try every move in turn.
#[test]
fn it_refuses_a_wrong_move_and_wins() {
    let (typed, mut out) =
        ("a1-a3\n".to_owned() + &"a2\nb2\nc2\naxb2\ncxb2\nbxa2\nbxc2\na3\nb3\nc3\n".repeat(4), Vec::new());
    play(typed.as_bytes(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    assert!(out.starts_with("3  B B B\n2  . . .\n1  W W W\n"), "{out}");
    assert!(out.contains("`a1-a3`") && out.ends_with("Your result: Loss\n"), "{out}");
}
