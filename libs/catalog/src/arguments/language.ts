import { normalized } from './fields.js';

const LANGUAGE_TAG = /^([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?$/;

let codesByName: Map<string, string> | undefined;

/** A tag in its usual case (`pt-BR`, `zh-Hant`), from any spelling of it or from the language's name. */
export function toLanguageCode(written: string): string | undefined {
  const lowerCase = written.toLowerCase();
  const [, language, script, region] = LANGUAGE_TAG.exec(lowerCase) ?? [];
  if (!language) return (codesByName ??= indexLanguageNames()).get(lowerCase);
  const titledScript = script && script.charAt(0).toUpperCase() + script.slice(1);
  return [shortest(language), titledScript, region?.toUpperCase()].filter(Boolean).join('-');
}

/** `deu` is `de`. Two letters stay as written, since providers still know `iw` and `tl`. */
function shortest(language: string): string {
  return language.length === 2 ? language : new Intl.Locale(language).language;
}

function indexLanguageNames(): Map<string, string> {
  const letters = Array.from({ length: 26 }, (_, index) => String.fromCharCode(97 + index));
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const english = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  const index = new Map([
    ['simplified chinese', 'zh-CN'],
    ['traditional chinese', 'zh-TW'],
  ]);
  for (const code of codes) {
    const name = english.of(code);
    if (name) index.set(name.toLowerCase(), new Intl.Locale(code).language);
  }
  return index;
}

const LANGUAGE_PROBLEM = 'Must be an ISO 639-1 language code, such as "de" or "pt-BR".';

export const languageCode = normalized(40, toLanguageCode, LANGUAGE_PROBLEM);

/** `auto`, which many translation APIs take, asks for detection just as leaving the argument out does. */
export const languageCodeOrAuto = normalized(
  40,
  (written) => (/^(?:auto|detect)$/i.test(written) ? 'auto' : toLanguageCode(written)),
  LANGUAGE_PROBLEM,
);
