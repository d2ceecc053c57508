"""Takes what the prose says of names and logarithms into memory."""

from chalkproof.bind import directives, prose
from chalkproof.bind.context import Base, Declaration, Premise, Rank, Standing
from chalkproof.bind.conventions import BUILT_IN
from chalkproof.bind.cues import DENYING, HERE, Cue, Language, Trait
from chalkproof.bind.keys import Key, family_of, letter_of
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import Entry, lines_of
from chalkproof.bind.prose import Description
from chalkproof.bind.randomness import take_randomness
from chalkproof.syntax.atoms import spell, split
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tex import atoms_of
from chalkproof.syntax.vocabulary import is_capital
from chalkproof.terms.tree import Domain

_KINDS = frozenset(Trait) - prose.RELATIONS.keys()


def take_words(memory: Memory, entry: Entry, language: Language) -> set[str]:
    """Gives the names that the sentence quantifies over: "for every real x"."""
    formula = entry.formula
    for sentence in (*formula.earlier, entry.before + entry.mark + entry.after):
        turns = language.turns_in(sentence)
        if "log_base" in turns and (base := prose.log_base(sentence, language, entry)):
            memory.set_base(directives.log_base(base, entry.item, memory.place.block))
        if "modulus" in turns and (modulo := language.grammar["modulus"].search(sentence)):
            number, block = whole_number(int(modulo[1])), memory.place.block
            memory.set_modulus(Base(number, text=modulo[1], item=entry.item, block=block))
        if "withdraws" in turns:
            memory.withdraw_all()
        if "replaces" in turns:
            memory.unsettle_latest()
        if "holds_latest" in turns and not language.grammar["negated"].search(sentence):
            memory.hold(key for key, item in memory.named[-1:] if item == entry.item - 1)
    own = entry.before + HERE + entry.after
    if "held" in language.turns_in(own) and not language.grammar["negated"].search(own):
        memory.hold(filter(None, (directives.key_of(x, memory.usage) for x in entry.mentions)))
    take_randomness(memory, entry, language)
    quantified = set()
    row = entry.lines[0].sides[0].row if entry.lines else entry.row
    texts = [spell(item) for item in split(row, ",") if item]
    for found in prose.descriptions(entry, language):
        _take(memory, found, entry, texts[found.place] if found.place < len(texts) else "")
        if Cue.UNIVERSAL in entry.cues and Trait.REAL in found.traits:
            quantified.add(found.name.stem)
    return quantified


def _take(memory: Memory, found: Description, entry: Entry, text: str) -> None:
    name = memory.usage.respelt(found.name)
    family, traits = family_of(name), found.traits
    key = directives.key_of(name, memory.usage)
    if found.is_call and Key(name.stem, call="#") in BUILT_IN:
        traits |= {Trait.DESCRIBED}
    if Trait.GENERAL in traits:
        memory.withdraw(letter_of(name.stem))
    for trait in traits & _KINDS:
        memory.mark(family, trait)
    if key is None or found.is_call or entry.cues & DENYING:
        if traits - _KINDS:
            memory.mark(family, Trait.SPECIAL)
        return
    if Trait.CONSTANT in traits or (Cue.SUPPOSED in entry.cues and Trait.DESCRIBED in traits):
        memory.forget_guess(key)
    rank: Rank | None = None
    if traits & prose.OF_MATRICES and (Trait.MATRIX in traits or is_capital(name.stem)):
        rank = "matrix"
    elif Trait.INVERTIBLE in traits and is_capital(name.stem):
        rank = "matrix" if entry.lines or Cue.MATRICES in memory.cues else None
    elif Trait.VECTOR in traits or Trait.UNIT in traits:
        rank = "vector"
    domain: Domain = "real"
    if traits & {Trait.INTEGER, Trait.NATURAL} and not rank:
        domain = "size" if Trait.POSITIVE in traits else "integer"
    if (rank or domain != "real") and not entry.lines:
        memory.declare(key, _declaration(memory, found, entry, text, rank, domain))
    for trait in traits & prose.RELATIONS.keys():
        if _fits(trait, rank):
            sentence = None if found.lasts else memory.place.sentence
            for line in lines_of(atoms_of(prose.RELATIONS[trait].replace("#", text))):
                said = Premise(
                    line.relation,
                    Standing.STATED,
                    text=spell(line.row),
                    item=entry.item,
                    block=memory.place.block,
                )
                memory.note(said, sentence)
        else:
            memory.mark(family, Trait.SPECIAL)


def _fits(trait: Trait, rank: Rank | None) -> bool:
    if trait in prose.OF_MATRICES or trait is Trait.INVERTIBLE:
        return rank == "matrix"
    return (
        rank == "vector"
        if trait is Trait.UNIT
        else rank is None or (rank, trait) == ("vector", Trait.NON_ZERO)
    )


def _declaration(
    memory: Memory, found: Description, entry: Entry, text: str, rank: Rank | None, domain: Domain
) -> Declaration:
    said = rf"{text} \in \mathbb{{{'N' if domain == 'size' else 'Z'}}}" if domain != "real" else ""
    sizes = found.sizes if len(found.sizes) == {"matrix": 2, "vector": 1, None: 0}[rank] else ()
    return Declaration(rank, sizes, domain, text=said, item=entry.item, block=memory.place.block)
