// What `build.js` fills in.

declare const STARTS: string[];
declare const FILES: string[];
declare const VERSION: string;
