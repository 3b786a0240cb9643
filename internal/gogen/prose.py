"""Comments and docstrings, reworded for Go: its names, and doc comments that start with one."""

import re
import textwrap

from internal.gogen import names
from internal.gogen.layout import Line, line
from internal.gogen.program import Program
from internal.gogen.symbols import Role, Symbol
from internal.gogen.types import ERROR, Kind

WIDTH = 80
UNBROKEN = re.compile(r"^CPython: .*|`.*?`|PEP \d")
GLUE = "\N{NO-BREAK SPACE}"
MARKS = ("CPython:", "ours", "C:")
"""Comments that speak of the C, so their names are left alone."""

VERBS = """add adopt ask assign begin blame call clear close count deal drop end fail fill finalize
finish give go look make mark move note push put raise read refuse release resume return run say
send set show suspend switch take tell throw turn warn wrap""".split()
"""What a docstring may tell its function to do. Go's doc comments say that it does so."""
VERB = re.compile(rf"(^|: |, |,? and |,? or )({'|'.join(VERBS)})\b(?= |,|\.)", re.IGNORECASE)


class Prose:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.words = {"NULL": "nil", "NO_FRAME": "nil", "True": "true", "False": "false"}
        for symbol in program.symbols.values():
            is_opcode = symbol.role is Role.FUNCTION and symbol.name.isupper()
            if not (is_opcode or (symbol.name.isalpha() and symbol.name.islower())):
                self.words[symbol.name] = program.go_name(symbol)
        for fields in program.fields.values():
            for field in fields.values():
                # A slot's name is the C's, and also a string that the runtime is passed.
                if "_" in field.name.strip("_") and not field.owner.type_parameters:
                    self.words[field.name] = field.go

    def reword(self, text: str) -> str:
        if text.startswith(MARKS):
            return text
        text = re.sub(r"`([\w/]+)\.py`", r"\1.go", text)
        # Go's own names need no quoting.
        text = re.sub(r"`([\w.]*?(\w+))`", lambda m: m[1] if m[2] in self.words else m[0], text)
        return re.sub(r"\w+", lambda word: self.words.get(word[0], word[0]), text)

    def comment(self, text: str, origin: int | None = None) -> list[Line]:
        text = UNBROKEN.sub(lambda m: m[0].replace(" ", GLUE), self.reword(" ".join(text.split())))
        wrapped = textwrap.wrap(text, WIDTH - 3, break_on_hyphens=False, break_long_words=False)
        return [line(f"// {part}".replace(GLUE, " "), origin=origin) for part in wrapped]

    def paragraphs(self, *texts: str) -> list[Line]:
        blocks = (self.comment(part) for text in texts for part in text.split("\n\n") if part)
        return [part for block in blocks for part in (line("//"), *block)][1:]

    def doc(self, symbol: Symbol) -> str:
        """A docstring, as a doc comment."""
        texts = self.summary(symbol), self.ownership(symbol) if symbol.role is Role.FUNCTION else ""
        return "\n\n".join(filter(None, texts))

    def ownership(self, function: Symbol) -> str:
        """Which references a function steals or borrows, and whose its result is."""
        program, owns = self.program, function.ownership
        results = program.type_of(function).parts[-1].values
        if owns.result is None and any(map(program.is_counted, results)):
            raise function.source.refuse(function.node, "mark its result as New or Borrowed")
        borrows = [
            name
            for name, type in program.parameters(function).items()
            if name not in owns.steals
            and (type == ERROR or any(map(program.is_counted, (type, *type.parts))))
            and type.kind is not Kind.FUNCTION
        ]
        clauses = [
            f"{verb} {listed(list(map(names.local, given)))}"
            for verb, given in (("steals", owns.steals), ("borrows", borrows))
            if given
        ]
        clauses += [f"returns a {owns.result} reference"] if owns.result else []
        return f"References: it {'; it '.join(clauses)}." if clauses else ""

    def summary(self, symbol: Symbol) -> str:
        if not (text := symbol.doc):
            return ""
        # The first sentence ends at a full stop that is not within backticks.
        _, first, rest = re.split(r"(?s)^((?>`.*?`|.)*?)(?=\.\s|\.?$)", text, maxsplit=1)
        if symbol.role is not Role.FUNCTION:
            return f"{self.program.go_name(symbol)} is {uncapitalized(first)}{rest}"
        text = f"{self.program.go_name(symbol)} {describe_function(first, symbol.name)}{rest}"
        for name in self.program.parameters(symbol):
            text = text.replace(f"`{name}`", names.local(name))
        return text


def describe_function(sentence: str, original: str) -> str:
    """The first sentence of a function's docstring, made to follow the function's name."""
    if effect := re.match(r"`([^`]*--[^`]*)`", sentence):
        return f"is the opcode {original} ({effect[1]}){conjugated(sentence[effect.end() :])}"
    if sentence.startswith("`"):
        return f"is {conjugated(sentence)}"
    sentence = uncapitalized(sentence)
    if VERB.match(sentence):
        return conjugated(sentence)
    return f"{'reports' if sentence.startswith('whether') else 'returns'} {sentence}"


def conjugated(sentence: str) -> str:
    """`send, and tell` as `sends, and tells`."""

    def third_person(match: re.Match[str]) -> str:
        before, verb = match.groups()
        ending = "es" if verb.endswith(("o", "sh", "ch")) else "s"
        return f"{before}{'it ' if before == ': ' else ''}{verb}{ending}"

    return VERB.sub(third_person, sentence)


def uncapitalized(text: str) -> str:
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]*\b", text) else text


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOU' else 'a'} {noun}"
