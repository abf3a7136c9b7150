//! Completions, manual pages and signals.

use crate::support::{Folder, assert_contains};

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    let folder = Folder::empty();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        folder.run(&["completions", shell]).succeeds().prints(&["playtest", "max-moves", "variant"]);
    }
    folder.run(&["completions", "csh"]).exits(2).reports(&["bash", "zsh"]);
}

#[test]
fn every_page_that_the_manual_names_is_written() {
    let folder = Folder::empty();
    let main = folder.run(&["man"]).succeeds().prints(&[".TH zrf 1", r"zrf\-solve(1)"]).stdout;
    folder.run(&["man", "-o", "share/man1"]).succeeds();
    assert_eq!(folder.read("share/man1/zrf.1"), main);
    for name in main.lines().filter_map(|line| line.strip_suffix("(1)")) {
        assert_contains(&folder.read(&format!("share/man1/{}.1", name.replace('\\', ""))), &[".SH SYNOPSIS"]);
    }
    assert_contains(&folder.read("share/man1/zrf-solve.1"), &[r"\-\-within"]);
    folder.run(&["man", "-o", "share/man1/zrf.1"]).fails().reports(&["cannot make share/man1/zrf.1"]);
}

#[cfg(unix)]
#[test]
fn the_server_deletes_its_files_however_it_is_stopped() {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpStream;
    use std::process::{Command, Stdio};

    for signal in ["-INT", "-TERM"] {
        let (folder, mut line) = (Folder::empty(), String::new());
        let mut serve = folder.command(&["serve", "--port", "0"]);
        serve.env("TMPDIR", folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = serve.spawn().unwrap();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().trim_start_matches("http://").trim_end_matches('/');
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "POST /api/files/a.zrf HTTP/1.1\r\nHost: {address}\r\nContent-Length: 1\r\n\r\n;")
            .unwrap();
        BufReader::new(stream).read_line(&mut String::new()).unwrap();

        let files = || folder.path("").read_dir().unwrap().count();
        let while_serving = files();
        Command::new("sh").arg("-c").arg(format!("kill {signal} {}", server.id())).status().unwrap();
        assert!(server.wait().unwrap().success());
        assert_eq!((while_serving, files()), (1, 0), "{signal}");
    }
}
