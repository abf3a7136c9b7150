//! Boards whose positions are drawn as polygons.

use crate::support::Folder;

fn drawn(outlines: &str) -> String {
    let folder = Folder::with_game(format!(
        r#"(game (title "Shapes") (players White) (turn-order White)
             (board (positions (big 0 0 90 90) (small 30 30 60 60)) (links in (big small)) (looks {outlines}))
             (piece (name Man) (looks (symbol "M")) (moves (in add)))
             (board-setup (White (Man big))))"#
    ));
    folder.run(&["show", "game.zrf"]).succeeds().stdout
}

#[test]
fn one_polygon_may_lie_inside_another() {
    insta::assert_snapshot!(drawn("(outline big (45 -15) (120 45) (45 105) (-30 45))"));
}

#[test]
fn outlines_that_cannot_be_drawn_give_the_usual_board() {
    for corners in ["(0 0) (0 0) (0 0)", "(-2147483648 0) (2147483647 0) (0 2147483647)"] {
        assert_eq!(drawn(&format!("(outline big {corners})")), drawn(""));
    }
}

#[test]
fn squares_and_triangles_show_their_names_areas_and_pieces() {
    let folder = Folder::empty();
    for (kind, grid, moves) in [
        ("a-maze", "1 2 2\n3 4 5\n3 6 6", "@t1; t1-t2"),
        ("a-maze-2", "1\n2 2 2\n3 4 5 6 6\n7 8 8 8 9 9 10", "@t1; t1-t2; t2-t4"),
    ] {
        folder.write("grid.txt", grid);
        folder.run(&["generate", kind, "--from", "grid.txt"]).succeeds();
        insta::assert_snapshot!(
            kind,
            folder.run(&["show", "AUTOMATIC.ZRF", "--moves", moves]).succeeds().stdout
        );
    }
}
