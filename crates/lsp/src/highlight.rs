//! Semantic tokens. They cover comments and strings too, so an editor needs no grammar of its own.

use std::ops::Range;

use lsp_types::{SemanticToken, SemanticTokenType as Type, SemanticTokensLegend};

use crate::names::{Kind, Meaning};
use crate::project::{At, Project};
use crate::text::units;

const TYPES: [Type; 15] = [
    Type::COMMENT,
    Type::STRING,
    Type::NUMBER,
    Type::KEYWORD,
    Type::PARAMETER,
    Type::MACRO,
    Type::FUNCTION,
    Type::TYPE,
    Type::NAMESPACE,
    Type::STRUCT,
    Type::ENUM_MEMBER,
    Type::EVENT,
    Type::PROPERTY,
    Type::VARIABLE,
    Type::METHOD,
];

pub(crate) fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend { token_types: TYPES.to_vec(), token_modifiers: Vec::new() }
}

fn type_of(meaning: Meaning) -> Option<Type> {
    Some(match meaning {
        Meaning::Text => Type::STRING,
        Meaning::Number => Type::NUMBER,
        Meaning::Keyword(_) => Type::KEYWORD,
        Meaning::Parameter(..) => Type::PARAMETER,
        Meaning::Name(Kind::Macro, _) => Type::MACRO,
        Meaning::Name(Kind::Direction, _) => Type::FUNCTION,
        Meaning::Name(Kind::Piece, _) => Type::TYPE,
        Meaning::Name(Kind::Player, _) => Type::NAMESPACE,
        Meaning::Name(Kind::Zone, _) => Type::STRUCT,
        Meaning::Name(Kind::Position, _) => Type::ENUM_MEMBER,
        Meaning::Name(Kind::MoveType, _) => Type::EVENT,
        Meaning::Name(Kind::Attribute, _) => Type::PROPERTY,
        Meaning::Name(Kind::Flag | Kind::PositionFlag | Kind::Number, _) => Type::VARIABLE,
        Meaning::Name(Kind::Condition, _) => Type::METHOD,
        Meaning::Unknown => return None,
    })
}

pub(crate) fn highlight(project: &Project, file: usize) -> Vec<SemanticToken> {
    let tree = &project.trees[file];
    let words = (tree.nodes.iter().enumerate())
        .filter_map(|(node, word)| Some((word.bytes.clone(), type_of(project.meaning(At { file, node }))?)));
    let mut stretches: Vec<(Range<usize>, Type)> =
        tree.comments.iter().map(|bytes| (bytes.clone(), Type::COMMENT)).chain(words).collect();
    stretches.sort_by_key(|(bytes, _)| bytes.start);

    let (mut tokens, mut previous) = (Vec::new(), 0);
    for (bytes, kind) in stretches {
        let token_type = TYPES.iter().position(|other| *other == kind).unwrap_or_default() as u32;
        let mut start = bytes.start;
        // Few editors take a token that spans lines.
        for line in tree.text[bytes].split('\n') {
            if !line.is_empty() {
                let between = &tree.text[previous..start];
                tokens.push(SemanticToken {
                    delta_line: between.matches('\n').count() as u32,
                    delta_start: units(between.rsplit('\n').next().unwrap_or_default()),
                    length: units(line),
                    token_type,
                    token_modifiers_bitset: 0,
                });
                previous = start;
            }
            start += line.len() + 1;
        }
    }
    tokens
}
