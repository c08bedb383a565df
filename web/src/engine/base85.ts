// Bytes as text that is safe within a script element: five characters for four, where Base64 takes a third more.

const FIRST = "#".charCodeAt(0);
/** It could end the element, so the character after the last stands for it. */
const UNSAFE = "<".charCodeAt(0);
const STAND_IN = FIRST + 85;

/** The first character says how many bytes of padding there are. */
export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  const [words, codes] = [new DataView(padded.buffer), new Uint8Array((padded.length / 4) * 5)];
  for (let nth = 0; nth < padded.length / 4; nth++) {
    for (let digit = 4, rest = words.getUint32(4 * nth); digit >= 0; digit--, rest = Math.floor(rest / 85)) {
      codes[5 * nth + digit] = FIRST + (rest % 85) === UNSAFE ? STAND_IN : FIRST + (rest % 85);
    }
  }
  return (padded.length - bytes.length).toString() + new TextDecoder().decode(codes);
}

export function fromBase85(text: string): Uint8Array {
  const words = new DataView(new ArrayBuffer(((text.length - 1) / 5) * 4));
  for (let from = 1, to = 0; from < text.length; to += 4) {
    let word = 0;
    for (const end = from + 5; from < end; from++) {
      const code = text.charCodeAt(from);
      word = (Math.imul(word, 85) + (code === STAND_IN ? UNSAFE : code) - FIRST) | 0;
    }
    words.setInt32(to, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
}
