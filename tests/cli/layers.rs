//! What a front end that moves the pieces itself takes from the picture crate.

use zrf_game::{Game, Loader};
use zrf_package::Store;
use zrf_picture::{Choices, Gallery, Layer, Scene, Snapshot, View};
use zrf_rules::keywords::Section;
use zrf_vm::Tier;

use crate::canvas::PAIR;
use crate::support::{Folder, edited};

fn open(folder: &Folder) -> (Store, Game) {
    let loader = Loader { store: Store::default(), tier: Tier::Plain };
    let game = loader.open(&folder.path("game.zrf"), None).unwrap();
    (loader.store, game)
}

#[test]
fn a_piece_lies_on_its_position_either_way_up() {
    let folder = Folder::with_pictures(PAIR);
    let (store, mut game) = open(&folder);
    let gallery = Gallery::new(&store, &game, Choices::default()).unwrap();
    for (flip, left) in [(false, 0.0), (true, 20.0)] {
        let view = View { flip, ..View::default() };
        let scene = Scene::new(&gallery, &Snapshot::of(&mut game).unwrap(), view);
        let [Layer::Picture { is_turned, on: None, .. }, Layer::Picture { area, on: Some(pos), .. }] =
            &scene.layers[..]
        else {
            panic!("the layers are not a board and a piece");
        };
        assert_eq!((*is_turned, area.x, &game.rules().board.positions[pos.at]), (flip, left, "a1"));
        assert_eq!(view.layout(&gallery).place(pos.at).unwrap().area, *area);
    }
}

#[test]
fn sounds_come_from_packs_first_and_are_only_sounds() {
    let named = r#"(move-sound "Audio\step.wav") (music "Audio\tune") (win-sound "game.zrf") (board-setup"#;
    let folder = Folder::with_game(edited(PAIR, "(board-setup", named));
    folder.write("audio/STEP.WAV", "RIFFown WAVE");
    folder.write("audio/tune.mid", "MThd own tune");
    folder.write("pack/step.wav", "RIFFnew WAVE");
    let (store, game) = open(&folder);
    let mut found = zrf_picture::sounds(&store, &game, &[folder.path("pack")]);
    found.sort_by_key(|(_, sound)| sound.ending);
    let found = Vec::from_iter(found.iter().map(|(section, it)| (*section, it.media_type, &it.bytes[..])));
    let expected = [
        (Section::Music, "audio/midi", &b"MThd own tune"[..]),
        (Section::MoveSound, "audio/wav", b"RIFFnew WAVE"),
    ];
    assert_eq!(found, expected);
}
