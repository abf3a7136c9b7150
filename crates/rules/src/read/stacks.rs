//! Questions about the pieces of a stack.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, count, expected_instead, head_of, unknown};
use super::{Reader, Result};
use crate::code::{Comparison, Condition, Layer, Number};
use crate::keywords::{Keyword, LayerWord};

impl Reader<'_> {
    pub(super) fn require_stacks(&self, form: &Form) -> Result<()> {
        let message = format!("`{}` needs a game with stacks", head_of(form));
        let hint = r#"add (option "stacks" true)"#.to_owned();
        if self.rules.options.stacks {
            Ok(())
        } else {
            Err(Diagnostic::error(form.span, message).with_hint(hint))
        }
    }

    pub(super) fn next_layer(&self, args: &mut Args) -> Result<Layer> {
        let (types, form) = (&self.rules.piece_types, args.next("`friend`, `enemy` or a piece type")?);
        let name = form.word().unwrap_or_default();
        match (types.find(name), LayerWord::parse(name)) {
            (Some(piece), _) => Ok(Layer::Piece(piece)),
            (_, Some(LayerWord::Friend)) => Ok(Layer::Friend),
            (_, Some(LayerWord::Enemy)) => Ok(Layer::Enemy),
            _ => Err(unknown(form, "piece type", types.names().chain(LayerWord::WORDS.iter().copied()))),
        }
    }

    /// A layer is of a kind if counting down to it finds more of that kind than stopping just above.
    pub(super) fn layer_test(&mut self, args: &mut Args) -> Result<Condition> {
        let form = args.next("the layer's number")?;
        let depth = u16::try_from(count(form)?).ok().filter(|&depth| depth > 0);
        let depth = depth.ok_or_else(|| expected_instead(form, "a layer from 1, the top, to 65535"))?;
        let (layer, at) = (self.next_layer(args)?, self.optional_place(args)?);
        let counts = [depth, depth - 1].map(|top| Number::Layers(layer, top, at));
        Ok(Condition::Compare(Comparison::Greater, counts.into()))
    }
}
