/** `String.prototype.normalize`, by Unicode's annex 15. */

import type { Normalization } from "./tables.ts";

// A Hangul syllable is a lead, a vowel and perhaps a tail, and its code follows from theirs.
const [SYLLABLE, LEAD, VOWEL, TAIL] = [0xac00, 0x1100, 0x1161, 0x11a7];
const [LEADS, VOWELS, TAILS] = [19, 21, 28];

const isBelow = (index: number, count: number) => index >= 0 && index < count;

function splitSyllable(char: string): string | undefined {
  const index = char.charCodeAt(0) - SYLLABLE;
  if (!isBelow(index, LEADS * VOWELS * TAILS)) return undefined;
  const [open, tail] = [Math.floor(index / TAILS), index % TAILS];
  const start = String.fromCharCode(LEAD + Math.floor(open / VOWELS), VOWEL + (open % VOWELS));
  return tail ? start + String.fromCharCode(TAIL + tail) : start;
}

function joinSyllable(first: string, second: string): string | undefined {
  const [a, b] = [first.charCodeAt(0), second.charCodeAt(0)];
  if (isBelow(a - LEAD, LEADS) && isBelow(b - VOWEL, VOWELS)) {
    return String.fromCharCode(SYLLABLE + ((a - LEAD) * VOWELS + b - VOWEL) * TAILS);
  }
  const isOpen = isBelow((a - SYLLABLE) / TAILS, LEADS * VOWELS) && (a - SYLLABLE) % TAILS === 0;
  return isOpen && b > TAIL && b < TAIL + TAILS ? String.fromCharCode(a + b - TAIL) : undefined;
}

export function normalize({ canonical, compatible, composites, ranks }: Normalization) {
  const rank = (char: string) => ranks[char] ?? 0;

  function decompose(text: string, isCompatible: boolean): string[] {
    const chars: string[] = [];
    for (const whole of text) {
      const parts = (isCompatible && compatible[whole]) || canonical[whole] || splitSyllable(whole);
      for (const char of parts ?? whole) {
        let index = chars.length;
        while (index > 0 && rank(char) > 0 && rank(chars[index - 1]) > rank(char)) index--;
        chars.splice(index, 0, char);
      }
    }
    return chars;
  }

  function compose(parts: string[]): string[] {
    const chars: string[] = [];
    let base = -1;
    for (const char of parts) {
      const last = chars.length - 1;
      const reaches = base >= 0 && (base === last || rank(chars[last]) < rank(char));
      const joined = reaches && (composites[chars[base] + char] ?? joinSyllable(chars[base], char));
      if (joined) chars[base] = joined;
      else if (rank(char) === 0) base = chars.push(char) - 1;
      else chars.push(char);
    }
    return chars;
  }

  return function (this: string, form = "NFC"): string {
    if (!["NFC", "NFD", "NFKC", "NFKD"].includes(form)) {
      throw new RangeError("the form must be NFC, NFD, NFKC or NFKD");
    }
    const text = String(this);
    if (!/[\x80-\uffff]/.test(text)) return text;
    const parts = decompose(text, form.includes("K"));
    return (form.endsWith("C") ? compose(parts) : parts).join("");
  };
}
