// The user's choices that hold for every game. The browser keeps them.

const KEY = "zrf-preferences";

export const preferences = { isMuted: false, showsMoves: true, showsGoals: false, smartMoves: false, rollsDice: false };

try {
  Object.assign(preferences, JSON.parse(localStorage.getItem(KEY) ?? "{}"));
} catch {
  // Storage is switched off, so the defaults hold.
}

/**
 * @param {keyof typeof preferences} name
 * @param {boolean} value
 */
export function prefer(name, value) {
  preferences[name] = value;
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    // The choice then lasts until the page is closed.
  }
}
