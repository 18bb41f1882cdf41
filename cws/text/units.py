"""Finds where a number, a foreign word or an address ends.

Each function takes traits that end with EDGE, and the index at which the unit starts.
"""

from cws.jit.compiling import inline, kernel
from cws.jit.pointers import Int32s
from cws.text.alphabet import WIDE, code_of, kind_of, symbol_of
from cws.text.kinds import DIGIT, HAN, LETTER, SPACE

# These bound how often a character is looked at, which keeps the rules linear.
_MAX_MAILBOX_LENGTH = 64
_MAX_BRACKET_DEPTH = 3


def _codes(characters: str) -> tuple[int, ...]:
    return tuple(map(ord, characters))


_NUMBER_LINKS = _codes(".:/_·∶⁄٫")
_THOUSANDS_MARKS = _codes(",'’٬")
_SIGNS = _codes("-+−±")
_BEFORE_VALUES = _codes("为是到至约达于在了")
_SIGNED_UNITS = _codes("度℃°%")
_AFTER_HOSTS = _codes("/:?")
_DOMAIN_NAMES = "ai be cc cn co com dev edu gov hk io jp ly me net org top tv tw uk xyz"
_TOP_LEVEL_DOMAINS = tuple(int.from_bytes(name.encode()) for name in _DOMAIN_NAMES.split())
_WORD_LINKS = _codes("-_.&'’‐‑\u00ad\u2060")
_MAILBOX_MARKS = _codes("._%+-'")
_NOT_IN_URL = _codes('<>"`{}^\\')
_NOT_LAST_IN_URL = _codes(".,;:!?'*([")
_OPENING, _CLOSING = _codes("(["), _codes(")]")
_AT, _COLON, _DOT, _HASH, _HYPHEN, _PLUS, _SLASH, _ZERO, _A, _E, _W, _X, _Z = _codes(
    "@:.#-+/0aewxz"
)


@inline
def _is_digit(trait: int) -> bool:
    return kind_of(trait) == DIGIT


@inline
def _is_alphanumeric(trait: int) -> bool:
    return DIGIT <= kind_of(trait) <= LETTER


@inline
def _is_ascii_alphanumeric(trait: int) -> bool:
    return _is_alphanumeric(trait) and code_of(trait) < 128


@inline
def _is_syllabic(trait: int) -> bool:
    """Kana, Bopomofo and Hangul, which follow a Latin word without a space."""
    return 0x3000 <= code_of(trait) < 0xD800 or 0x1100 <= code_of(trait) < 0x1200


@kernel
def _is_among(trait: int, codes: tuple[int, ...]) -> bool:
    return code_of(trait) in codes


@kernel
def _digits_end(traits: Int32s, at: int) -> int:
    while _is_digit(traits[at]):
        at += 1
    return at


@inline
def _is_sentence_mark(trait: int, first: int) -> bool:
    """A full-width mark after half-width text belongs to the sentence, not to that text."""
    return (trait & ~first & WIDE != 0) & (not _is_alphanumeric(trait))


@kernel
def number_end(traits: Int32s, start: int) -> int:
    """As in 3.14, 1,000, 12:30, 2/3, 1e-9, 2031-07-09 and 010-1234, but not the range 3-5."""
    end = _digits_end(traits, start)
    may_group = end - start <= 3
    is_hyphenated = code_of(traits[start]) == _ZERO and end - start >= 3
    while True:
        link, digits = traits[end], end + 1
        if symbol_of(link) == _E:
            digits += _is_among(traits[digits], _SIGNS)
        if kind_of(link) == SPACE or not _is_digit(traits[digits]):
            return end
        after = _digits_end(traits, digits)
        if _is_among(link, _THOUSANDS_MARKS):
            if not may_group or after != digits + 3 or _is_sentence_mark(link, traits[start]):
                return end
        elif code_of(link) == _HYPHEN:
            is_hyphenated |= code_of(traits[after]) == _HYPHEN and _is_digit(traits[after + 1])
            if not is_hyphenated:
                return end
        elif symbol_of(link) == _E or _is_among(link, _NUMBER_LINKS):
            may_group = False
        else:
            return end
        end = after


@kernel
def ends_range(traits: Int32s, start: int) -> bool:
    """Whether another number and a dash or plus precede the number."""
    return start > 1 and _is_among(traits[start - 1], _SIGNS) and _is_digit(traits[start - 2])


@kernel
def is_signed(traits: Int32s, start: int, end: int) -> bool:
    """Whether a sign precedes the number, rather than a dash as in 3月-5月 or 黑色-42码."""
    if start == 0 or not _is_among(traits[start - 1], _SIGNS):
        return False
    before = traits[start - 2]
    if kind_of(before) == SPACE or _is_among(before, _BEFORE_VALUES):
        return True
    if _is_alphanumeric(before) or _is_digit(traits[start - 3]):
        return False
    return kind_of(before) != HAN or _is_among(traits[end], _SIGNED_UNITS)


@kernel
def is_code(traits: Int32s, letters: int) -> bool:
    """Whether the letters after a number make it a code such as 0xFF or 4a7f, not a quantity."""
    if symbol_of(traits[letters]) == _X and code_of(traits[letters - 1]) == _ZERO:
        return _is_alphanumeric(traits[letters + 1])
    while kind_of(traits[letters]) == LETTER:
        letters += 1
    return _is_digit(traits[letters])


@kernel
def word_end(traits: Int32s, start: int) -> int:
    """As in naïve, don't, Wi-Fi, QX-2.10.7, C++ and C#."""
    end = start
    while kind_of(traits[end]) >= DIGIT or (
        _is_among(traits[end], _WORD_LINKS) and _is_alphanumeric(traits[end + 1])
    ):
        if kind_of(traits[end]) == LETTER and _is_syllabic(traits[end]) != _is_syllabic(
            traits[start]
        ):
            break
        end += 1
    if code_of(traits[end]) == _PLUS and code_of(traits[end + 1]) == _PLUS:
        return end + 2
    return end + (end == start + 1 and code_of(traits[end]) == _HASH)


@kernel
def address_end(traits: Int32s, start: int) -> int:
    """The end of the URL or e-mail address at `start`, or `start` if there is none."""
    end, last_dot = start, start
    while end - start < _MAX_MAILBOX_LENGTH and (
        _is_ascii_alphanumeric(traits[end]) or _is_among(traits[end], _MAILBOX_MARKS)
    ):
        if code_of(traits[end]) == _DOT:
            last_dot = end
        end += 1
    after = code_of(traits[end])
    if after == _AT:
        domain_end = _domain_end(traits, end + 1)
        return domain_end if domain_end > end + 1 else start
    if after == _COLON and code_of(traits[end + 1]) == _SLASH == code_of(traits[end + 2]):
        # A list number, as in 1.http://, is no part of the scheme.
        return start if _is_digit(traits[start]) else _url_end(traits, start)
    if last_dot == start:
        return start
    is_www = symbol_of(traits[start]) == symbol_of(traits[start + 1]) == _W
    if not is_www or code_of(traits[min(start + 3, end)]) != _DOT:
        # Without a scheme, only a well-known ending tells a URL from Node.js/React.
        ending = 0
        for at in range(last_dot + 1, min(end, last_dot + 5)):
            ending = ending << 8 | symbol_of(traits[at])
        if not _is_among(traits[end], _AFTER_HOSTS) or ending not in _TOP_LEVEL_DOMAINS:
            return start
    return _url_end(traits, start)


@kernel
def _domain_end(traits: Int32s, start: int) -> int:
    """The end of a name with at least one dot in it, or `start`."""
    end, has_dot = start, False
    while _is_ascii_alphanumeric(traits[end]) or (
        code_of(traits[end]) in (_DOT, _HYPHEN) and _is_ascii_alphanumeric(traits[end + 1])
    ):
        has_dot |= code_of(traits[end]) == _DOT
        end += 1
    return end if has_dot else start


@kernel
def _url_end(traits: Int32s, start: int) -> int:
    end, at, depth = start, start, 0
    while 32 < code_of(traits[at]) < 127 and not _is_among(traits[at], _NOT_IN_URL):
        trait = traits[at]
        if _is_sentence_mark(trait, traits[start]):
            break
        depth += _is_among(trait, _OPENING) - _is_among(trait, _CLOSING)
        if not 0 <= depth <= _MAX_BRACKET_DEPTH:
            break
        at += 1
        if depth == 0 and not _is_among(trait, _NOT_LAST_IN_URL):
            end = at
    return end
