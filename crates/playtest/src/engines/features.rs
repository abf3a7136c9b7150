//! What an engine says that it can do.

/// The features that are understood, or that need nothing of a referee.
const ACCEPTED: [&str; 18] = [
    "ping",
    "setboard",
    "usermove",
    "time",
    "reuse",
    "memory",
    "smp",
    "variants",
    "done",
    "myname",
    "colors",
    "sigint",
    "sigterm",
    "draw",
    "analyze",
    "playother",
    "name",
    "debug",
];

pub(super) struct Features {
    pub ping: bool,
    pub setboard: bool,
    pub usermove: bool,
    pub time: bool,
    pub reuse: bool,
    pub memory: bool,
    pub smp: bool,
    /// With none, it is taken to play any.
    pub variants: Option<Vec<String>>,
    /// False asks for more time to start.
    pub done: Option<bool>,
}

impl Features {
    /// Those of an engine that names none.
    pub const PLAIN: Features = Features {
        ping: false,
        setboard: false,
        usermove: false,
        time: true,
        reuse: true,
        memory: false,
        smp: false,
        variants: None,
        done: None,
    };

    /// Takes in the arguments of one `feature` command, and gives the replies.
    pub fn read(&mut self, arguments: &str) -> Vec<String> {
        let (mut rest, mut replies) = (arguments, Vec::new());
        while let Some((name, after)) = rest.split_once('=') {
            let (end, after) = after.strip_prefix('"').map_or((' ', after), |quoted| ('"', quoted));
            let (name, value) = (name.trim(), after.split(end).next().unwrap_or_default());
            rest = after.get(value.len() + 1..).unwrap_or_default();
            let is_on = value == "1";
            match name {
                "ping" => self.ping = is_on,
                "setboard" => self.setboard = is_on,
                "usermove" => self.usermove = is_on,
                "time" => self.time = is_on,
                "reuse" => self.reuse = is_on,
                "memory" => self.memory = is_on,
                "smp" => self.smp = is_on,
                "done" => self.done = Some(is_on),
                "variants" => self.variants = Some(value.split(',').map(|it| it.trim().to_owned()).collect()),
                _ => {}
            }
            replies
                .push(format!("{} {name}", if ACCEPTED.contains(&name) { "accepted" } else { "rejected" }));
        }
        replies
    }
}

#[test]
fn quoted_values_may_hold_spaces_and_equals_signs() {
    let mut features = Features::PLAIN;
    let replies = features.read(r#"myname="A ping=1 b" san=1  variants="normal, janus" usermove=1 x="open"#);
    assert_eq!(
        replies,
        ["accepted myname", "rejected san", "accepted variants", "accepted usermove", "rejected x"]
    );
    assert!(features.usermove && !features.ping);
    assert_eq!(features.variants.unwrap(), ["normal", "janus"]);
}
