//! Semantic tokens. They cover comments and strings too, so an editor needs no grammar of its own.

use std::ops::Range;

use lsp_types::{SemanticToken, SemanticTokenType as Type, SemanticTokensLegend};

use crate::project::Meaning;
use crate::project::Project;
use crate::sources::At;
use crate::text::units;
use zrf_rules::keywords::NameKind;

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
        Meaning::Name(NameKind::Macro, _) => Type::MACRO,
        Meaning::Name(NameKind::Direction, _) => Type::FUNCTION,
        Meaning::Name(NameKind::Piece, _) => Type::TYPE,
        Meaning::Name(NameKind::Player, _) => Type::NAMESPACE,
        Meaning::Name(NameKind::Zone, _) => Type::STRUCT,
        Meaning::Name(NameKind::Position, _) => Type::ENUM_MEMBER,
        Meaning::Name(NameKind::MoveType, _) => Type::EVENT,
        Meaning::Name(NameKind::Attribute, _) => Type::PROPERTY,
        Meaning::Name(NameKind::Flag | NameKind::PositionFlag | NameKind::Number, _) => Type::VARIABLE,
        Meaning::Name(NameKind::Condition, _) => Type::METHOD,
        Meaning::Unknown => return None,
    })
}

pub(crate) fn highlight(project: &Project, file: usize) -> Vec<SemanticToken> {
    let parsed = &project.sources.files[file];
    let typed =
        |node: usize| Some((parsed.bytes[node].clone(), type_of(project.meaning(At { file, node }))?));
    let words = parsed.tree.nodes().filter_map(typed);
    let mut stretches: Vec<(Range<usize>, Type)> =
        parsed.comments.iter().map(|bytes| (bytes.clone(), Type::COMMENT)).chain(words).collect();
    stretches.sort_by_key(|(bytes, _)| bytes.start);

    let (mut tokens, mut previous) = (Vec::new(), 0);
    for (bytes, kind) in stretches {
        let token_type = TYPES.iter().position(|other| *other == kind).unwrap_or_default() as u32;
        let mut start = bytes.start;
        // Few editors take a token that spans lines.
        for line in parsed.text[bytes].split('\n') {
            if !line.is_empty() {
                let between = &parsed.text[previous..start];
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
