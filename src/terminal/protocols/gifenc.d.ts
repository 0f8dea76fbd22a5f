// gifenc ships no types. A palette is a list of [red, green, blue].
declare module 'gifenc' {
  export function quantize(rgba: Uint8Array, maxColours: number): number[][];
  export function applyPalette(rgba: Uint8Array, palette: number[][]): Uint8Array;
}
