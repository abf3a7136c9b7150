//! The embedded fonts. The system's are never used, so a picture is the same on every machine.

use resvg::usvg::{Font, FontData, FontKey, FontResolver};

const FONTS: [&[u8]; 2] = [include_bytes!("../fonts/letters.ttf"), include_bytes!("../fonts/characters.otf")];

pub(crate) struct Fonts;

impl FontResolver for Fonts {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        (0..FONTS.len() as u64).map(FontKey).find(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        FONTS.get(key.0 as usize).map(|&bytes| FontData::new(bytes, 0))
    }
}
