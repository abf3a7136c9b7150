// What the server sends, as `src/json` writes it. Positions, players and types of piece go by number.

/** @typedef {[x: number, y: number, width: number, height: number]} Area In the pixels of the rules file. */
/** @typedef {{at: number, name: string, area: Area, outline: [number, number][] | null}} Place */
/** @typedef {{owner: number, piece: number}} Kind */
/** @typedef {Kind & {at: number, area: Area}} Piece */
/** @typedef {{place: string, code: string}} SourceLine */
/** @typedef {{isError: boolean, message: string, hint: string | null, source: SourceLine[]}} Report */
/** @typedef {{text: string, plain: string | null, source: SourceLine[], positions: number[]}} Point */
/** @typedef {{summary: string, points: Point[]}} Explanation */
/** @typedef {{key: string, title: string, kind: string, words: string, source: string}} Listed */
/** @typedef {{kept: Listed[], own: Listed[], builtIn: Listed[]}} Library */
/** @typedef {{table: string} | {games: Listed[]}} Opened */

/**
 * @typedef {object} Move
 * @property {string} text
 * @property {number | null} from With none, the move is made by a click on `to`.
 * @property {number | null} to With none, it is made by a button.
 * @property {number | null} also Where else the piece may be put to make this move.
 * @property {number | null} dropped
 * @property {boolean} isFromHand Whether it drops a piece that was captured, which must be picked up first.
 * @property {(Kind & {area: Area}) | null} result The piece as it lands.
 * @property {[number, number][]} slides
 * @property {number[]} takes
 */

/**
 * @typedef {object} PieceType
 * @property {string} name
 * @property {string} help
 * @property {string} description
 * @property {boolean} isDummy
 * @property {string | null} opens
 * @property {number[]} owners
 */

/**
 * @typedef {object} Options Null leaves the choice to the user.
 * @property {boolean} canFlip
 * @property {boolean | null} animateCaptures
 * @property {boolean | null} animateDrops
 * @property {boolean | null} smartMoves
 * @property {boolean | null} showMovesList
 * @property {boolean} highlightGoals
 * @property {boolean} progressiveLevels
 * @property {boolean} silentDice
 */

/**
 * @typedef {object} Stage What stays the same from move to move.
 * @property {string} key
 * @property {number} edition
 * @property {string} title
 * @property {string} fileStem
 * @property {string[]} variants
 * @property {number} variant
 * @property {string} description
 * @property {string} history
 * @property {string} strategy
 * @property {string[]} players
 * @property {number[]} contestants
 * @property {number[]} dice
 * @property {string[]} turns
 * @property {PieceType[]} pieces
 * @property {Place[]} places
 * @property {{middle: number, dx: number, dy: number}} [fold] How the page itself has moved the right half.
 * @property {boolean} hasPoints Whether pieces stand on crossing lines.
 * @property {number[]} goals
 * @property {string[]} sets
 * @property {string[]} sounds
 * @property {string[]} formats The endings of the files in which it can be saved.
 * @property {boolean} hasSolution
 * @property {boolean} isSelectionScreen
 * @property {Report[]} warnings
 * @property {Options} options
 */

/**
 * @typedef {object} Settings
 * @property {number} level
 * @property {number} seconds
 * @property {boolean} flip
 * @property {boolean} coordinates
 * @property {number} set
 */

/**
 * @typedef {object} Step A move or an edit, with the position that it leads to.
 * @property {number} id The start is 0.
 * @property {number} parent
 * @property {number[]} children The first is the main line.
 * @property {number} player
 * @property {number} round
 * @property {string | null} text An edit has none.
 * @property {boolean} isPass
 * @property {string} comment
 * @property {number[]} glyphs
 * @property {{chance: number, sign: string | null, better: string} | null} review
 */

/** @typedef {"person" | "computer" | "guest"} Seat */

/**
 * @typedef {object} State
 * @property {number} revision Counts every change.
 * @property {number} moment Counts the changes after which a move no longer applies.
 * @property {string} stage
 * @property {Settings} settings
 * @property {{frame: Area, board: {area: Area, isTurned: boolean}, pieces: Piece[], buried: Piece[], shapes: string[]}} scene
 * @property {Record<number, string[] | undefined>} piles By position, from the top down.
 * @property {(Kind & {at: number})[]} territory
 * @property {(Kind & {count: number})[]} reserves
 * @property {number[]} lastMove
 * @property {{slides: [number, number][], sound: string | null} | null} motion
 * @property {number} turn
 * @property {number} actor Who chooses the move.
 * @property {number} side Whose pieces move.
 * @property {boolean} isInChain
 * @property {boolean} isInCheck
 * @property {number[]} royal The positions of the pieces that can be in check.
 * @property {"person" | "computer" | "throw" | "chance" | "pass" | "nothing" | "other"} next
 * @property {string | null} wanted
 * @property {Move[]} moves
 * @property {number | null} hint
 * @property {{winners: number[], losers: number[], cause: string | null} | null} outcome
 * @property {string[]} lines
 * @property {Step[]} record Each step after its parent, and each line before its variations.
 * @property {number} at The step that is on show.
 * @property {Seat[]} seats By contestant.
 * @property {number[]} own The seats of this page.
 * @property {number | null} awaited The seat of somebody who must be given the screen.
 * @property {boolean} isHost
 * @property {boolean} isMatch Whether guests are playing.
 * @property {string | null} guestsUrl
 * @property {{seat: number | null, key: string}[]} links
 * @property {{wish: "draw" | "takeback", agreed: number[]} | null} offer
 * @property {{base: number, increment: number, left: number[], running: number | null} | null} clocks In milliseconds.
 * @property {{chance: number, lines: {move: number | null, score: string, text: string}[]} | null} analysis
 * @property {boolean} isAnalysing
 * @property {boolean} isBrowsing
 * @property {boolean} isPaused
 * @property {{text: string, fen: string | null} | null} editing
 * @property {string | null} note
 * @property {Report[]} errors
 */

/** @typedef {{key: string, stage: Stage, state: State, places: Map<number, Place>, steps: Map<number, Step>}} View */

export {};
