// Secrets that have no name beside them, and show what they are by their form or their place.
import { claimOn, matchesOf } from './redaction';
import { plainSpelling } from './spelling';
import { type Extent, shellWordAt } from './values';

/** Words for a password that are not made of the letters of a name. */
const OTHER_WORDS = plainSpelling('p/w|p@ssw[o0]rd|mot de passe|hasło|пароль|密码|密碼|パスワード|비밀번호').text;

const FORMS: readonly RegExp[] = [
  /-----BEGIN [A-Z ]{0,40}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g,
  // A password may hold any sign, so it runs to the last @. In a line that was cut short there is none.
  /:\/\/[^\s/:@[]{0,100}:(?!\d{1,5}(?:[/?#"',;)\]\\]|[.:]?(?:\s|$)))(?<value>\S{1,300}(?=@)|[^\s@/]{1,300}$)/gm,
  /(?<![\w.:/-])(?!sips?:|tel:|mailto:)[a-z][\w.-]{0,60}[:/](?!\/\/)(?<value>[^\s@]{1,100})(?=@(?:(?:tcp|unix)\(|(?!sha\d)[\w.-]{1,100}:\d))/gi,
  /(?<![\w.:/-])(?!(?:sips?|tel|mailto|from|to|cc|user|host|ssh):)[a-z][\w.-]{0,60}:(?!\/\/)(?<value>[^\s@]{1,100})(?=@(?!sha\d)[a-z\d])/gi,
  /[?&](?:sig|signature)=(?<value>[^\s&"']+)/gi,
  new RegExp(String.raw`(?<![a-z])(?:${OTHER_WORDS})(?:["']? ?[:=] ?| )(?<value>[^\n]+)`, 'giu'),
  /(?<![\w./-])(?:admin|root) ?[/:] ?(?<value>(?=[^\s/]{0,60}\d)(?=[^\s/]{0,60}[A-Za-z])[^\s/@]{7,100})(?!\S)/g,
  // A key as four words. Tunnels' ids are listed like that too, and are mostly small.
  /\b(?:0x(?!000)[\da-f]{8}[ ,]{1,2}){3,64}0x[\da-f]{8}\b/gi,
  // The name comes afterwards, or is left to be understood.
  /(?<!\S)(?!(?:this|that|it|what|which|here|there|so|such|same|long) )\S{4,100}(?= (?:is|was|as) (?:the|my|our|his|her|their|its) (?:\w{1,20} )?pass(?:word|phrase)\b)/gi,
  /\blog(?:in|ged in|s in|ging in)(?: with| as|:)? \w{1,30}(?: ?\/ ?|:)(?<value>\S{4,100})/gi,
  /\becho (?<value>[^\n|]{1,200})(?=\| ?(?:sudo -S|(?:sudo )?(?:ch)?passwd|[^\n|]{0,100}--password-stdin))/g,
  /\binsert into \S{1,60} ?\([^()\n]{0,200}(?:pass|pwd|secret|token|key)[^()\n]{0,200}\) ?values ?(?<value>[^\n]+)/gi,
  /\b(?:bearer|basic) (?![a-z]+(?![\w.~+/=-]))(?<value>[\w.~+/=-]{8,})/gi,
  /(?<![\w-])eyJ[\w-]{8,}(?:\.[\w-]*){0,4}/g,
  /\$(?:\d[a-z]?|apr1|argon2\w{1,2})\$[^\s"';]{6,}/g,
  /\b(?:snmp-server (?:host|user) \S{1,100}|(?:tacacs|radius|isakmp|ntp|vrrp|standby)\b[^\n]{0,80}? (?:key|authentication)|message-digest-key \d{1,3}) (?<value>[^\n]+)/g,
  /^[ \t+-]{1,40}key (?!chain )(?<value>(?:\d )?\S*[a-z]\S*)$/gm,
];

const ARGUMENTS = String.raw`(?:\s[^\s-]\S{0,200})?(?:\s-\S{1,200}(?:\s[^\s|;&-]\S{0,200}){0,2}){0,12}?`;
/** Each ends where a password begins. */
const OPTIONS: readonly RegExp[] = [
  new RegExp(
    String.raw`\b(?:mongo(?:sh|dump|restore|export|import)?|mysql\w{0,8}|mariadb|sshpass|login|7za?)${ARGUMENTS}\s-p[\s=]?(?=[^\s-])`,
    'g',
  ),
  new RegExp(
    String.raw`\b(?:redis-cli${ARGUMENTS}\s-a|ldap[a-z]{1,8}${ARGUMENTS}\s-w|(?:ipmitool|(?:un)?zip)${ARGUMENTS}\s-P|snmp[a-z]{1,8}${ARGUMENTS}\s-[cAX])\s`,
    'g',
  ),
  /\s(?:-u\s?|--user(?:name)?[\s=])[^\s:]{1,60}(?::(?!\d+\s)|\s-p\s?(?=[^\s-]))/g,
  /\bidentified (?:with \w{1,40} )?by |\.auth\(["'][^"'\n]{0,60}["'], ?/gi,
];

const SHORTEST_TOKEN = 16;
const TOKEN = /[A-Za-z\d+/]{12,}={0,2}/g;
const SYLLABLES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** Random letters and digits change their kind about every second character, and names made of words far less often. */
const SHORTEST_MEAN_SYLLABLE = 2.8;

function isRandom(token: string): boolean {
  if (token.length < SHORTEST_TOKEN || /^(?:0x)?[\da-f]+$/i.test(token)) return false;
  const withoutNumbers = token.replace(/[\da-f]{12,}|\d{7,}/gi, '0');
  const syllables = withoutNumbers.match(SYLLABLES)?.length ?? 0;
  const isMostlyWords = token.replace(/[A-Z][a-z]{4,}/g, '').length < token.length / 2;
  return (
    !isMostlyWords &&
    withoutNumbers.length >= SHORTEST_TOKEN &&
    withoutNumbers.length / syllables < SHORTEST_MEAN_SYLLABLE
  );
}

/** A path has slashes too, and few capitals. */
function isBase64(token: string): boolean {
  const capitals = token.replace(/[^A-Z]+/g, '').length;
  const isPadded = token.length % 4 === 0 && token.endsWith('=') && /[a-z]/.test(token);
  return (
    capitals > token.length / 5 && (isRandom(token) || (isPadded && (token.endsWith('==') || isRandom(token + token))))
  );
}

function randomTokensIn(text: string): Extent[] {
  return matchesOf(TOKEN, text).flatMap(({ 0: token, index }): Extent[] =>
    isBase64(token)
      ? [[index, index + token.length]]
      : matchesOf(/[a-z\d]+/gi, token)
          .filter(([part]) => isRandom(part))
          .map((part) => [index + part.index, index + part.index + part[0].length]),
  );
}

export function credentialsIn(text: string): Extent[] {
  const byForm = FORMS.flatMap((form) => matchesOf(form, text))
    .map((match) => claimOn(match))
    .map(({ start, end }): Extent => [start, end]);
  const byOption = OPTIONS.flatMap((option) => {
    const words: Extent[] = [];
    for (const { 0: match, index } of matchesOf(option, text))
      if (index >= (words.at(-1)?.[1] ?? 0)) words.push(shellWordAt(text, index + match.length));
    return words;
  });
  return [...byForm, ...byOption, ...randomTokensIn(text)];
}
