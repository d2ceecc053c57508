"""Writes the likelihood of a sample from its law, and the loss that is its negative logarithm."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from chalkproof.bind.context import Context, Sample
from chalkproof.bind.conventions import DEVIATIONS
from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import family_of, letters_in
from chalkproof.derivation import Block, Derivation, Line
from chalkproof.derive.wording import AND, LEADS, Language
from chalkproof.errors import ChalkproofError
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.printer import with_bare_scripts
from chalkproof.syntax.side import tree_of

_LIKELIHOODS = ("L", r"\mathcal{L}", r"\Lambda")
_LOG_LIKELIHOOD = r"\ell"
_SLOT = re.compile(r"<(\w)>")


@dataclass(frozen=True)
class _Law:
    """<x> is the value, and <a> and <b> are the parameters; as capitals, in any brackets needed."""

    density: str
    remark: str = ""  # the key of a sentence that says what authors differ on
    fact: str = ""  # of each value


_LAWS = {
    ("bernoulli", 1): _Law(r"<A>^{<x>} (1 - <A>)^{1 - <x>}"),
    ("binomial", 2): _Law(r"\binom{<a>}{<x>} <B>^{<x>} (1 - <B>)^{<a> - <x>}"),
    ("categorical", 1): _Law(
        r"\prod_{<k>=1}^{<K>} <a>^{<x>}", "one-hot", r"\sum_{<k>=1}^{<K>} <x> = 1"
    ),
    ("poisson", 1): _Law(r"\frac{<A>^{<x>} e^{-<A>}}{<X>!}"),
    ("geometric", 1): _Law(r"(1 - <A>)^{<x> - 1} <A>", "trials"),
    ("exponential", 1): _Law(r"<A> e^{-<A> <x>}", "rate"),
    ("gamma", 2): _Law(r"\frac{<B>^{<a>}}{\Gamma(<a>)} <X>^{<a> - 1} e^{-<B> <x>}", "rate"),
    ("beta", 2): _Law(
        r"\frac{\Gamma(<a> + <b>)}{\Gamma(<a>) \Gamma(<b>)} <X>^{<a> - 1} (1 - <x>)^{<b> - 1}"
    ),
    ("normal", 2): _Law(r"\mathcal{N}(<x> \mid <a>, <b>)", "variance"),
    ("laplace", 2): _Law(r"\frac{1}{2 <B>} \exp\left( -\frac{|<x> - <A>|}{<b>} \right)"),
}
_DEVIATION = _Law(r"\mathcal{N}(<x> \mid <a>, <B>^2)", "deviation")
_MEAN_WAIT = _Law(r"\frac{1}{<a>} e^{-<x> / <A>}", "scale")
# The other ways to give a law, by what the prose calls its last parameter or its values.
_VARIANTS = {
    ("normal", Trait.VARIANCE): _LAWS["normal", 2],
    ("normal", Trait.DEVIATION): _DEVIATION,
    ("normal", Trait.PRECISION): _Law(r"\mathcal{N}(<x> \mid <a>, <B>^{-1})", "precision"),
    ("exponential", Trait.MEAN): _MEAN_WAIT,
    ("exponential", Trait.SCALE): _MEAN_WAIT,
    ("gamma", Trait.SCALE): _Law(
        r"\frac{1}{\Gamma(<a>) <B>^{<a>}} <X>^{<a> - 1} e^{-<x> / <B>}", "scale"
    ),
    ("geometric", Trait.FAILURES): _Law(r"(1 - <A>)^{<x>} <A>", "failures"),
}


def likelihood_for(target: str, context: Context, language: Language) -> Derivation:
    """The definitions that the target lacks, if it is a loss or a likelihood that has none."""
    with suppress(Unreadable):
        body, variables = _parts(tree_of(target))
        samples = [one for one in context.samples if _bears_on(one, variables, context)]
        if samples and isinstance(body, s.Name) and not (body.sub or body.mark or body.primes):
            blocks = _blocks(body.stem, samples, variables, context, language)
            return Derivation(tuple(blocks)).rewritten(with_bare_scripts)
    return Derivation(())


def _parts(tree: s.Tree) -> tuple[s.Tree, frozenset[str]]:
    """What is differentiated, and the letters that it is differentiated by."""
    match s.likeliest(tree):
        case s.Derivative(body=body) | s.Gradient(body=body) as slope:
            inner, letters = _parts(body)
            return inner, letters | letters_in(*slope.children[:-1])
        case other:
            return other, frozenset()


def _bears_on(sample: Sample, variables: frozenset[str], context: Context) -> bool:
    """A noise term that something is defined from is no observation."""
    reached = context.reach(letters_in(*map(tree_of, sample.parameters)))
    own = letters_in(tree_of(sample.member)) - {sample.index}
    is_noise = any(own <= said.letters for said in context.definitions.values())
    return not reached.isdisjoint(variables - {sample.index}) if variables else not is_noise


def _blocks(
    name: str,
    samples: list[Sample],
    variables: frozenset[str],
    context: Context,
    language: Language,
) -> Iterator[Block]:
    defined = {key.stem: said for key, said in context.definitions.items()}
    if name in defined:  # perhaps from a likelihood that is not
        written = {one.stem for one in s.names_in(defined[name].body) if not one.sub}
        for letter in [x for x in _LIKELIHOODS if x in written - defined.keys()][:1]:
            yield _likelihood(letter, samples, context, language)
    elif name in _LIKELIHOODS and not variables:
        yield _likelihood(name, samples, context, language)
    else:
        taken = {family.stem for family in context.seen} | {name, *defined}
        letter = next((x for x in _LIKELIHOODS if x not in taken), r"L_{\text{all}}")
        yield _likelihood(letter, samples, context, language)
        lead, sign = ("log-likelihood", "") if name == _LOG_LIKELIHOOD else ("loss", "-")
        line = Line(rf"{sign}\log {letter}", "definition")
        yield Block(LEADS[lead][language].format(name), name, (line,), defines=True)


def _likelihood(name: str, samples: list[Sample], context: Context, language: Language) -> Block:
    members = AND[language].join(f"${one.member}$" for one in samples)
    if any(one.is_dependent for one in samples):
        why = "the document says that they are not independent"
        raise ChalkproofError(f"cannot write the likelihood of {members.replace('$', '')}: {why}")
    opening = "sequence" if any(map(_is_a_sequence, samples)) else "likelihood"
    sentences = [LEADS[opening][language].format(members)]
    products, facts = [], []
    for sample in samples:
        law, slots = _law(sample, context), _slots(sample, context)
        remark = LEADS[law.remark][language] if law.remark else ""
        sentences.insert(-1, remark.format(sample.member, slots.get("b", slots["a"])))
        density = _filled(law.density, slots)
        if law.fact and _is_a_vector(sample.parameters[0], context):
            facts.append(rf"assume {sample.member} \in \mathbb{{R}}^{{{slots['K']}}}")
        facts += [f"assume {_filled(law.fact, slots)}"] * bool(law.fact)
        ends = f"_{{{sample.index}={sample.first}}}^{{{_last(sample, context)}}}"
        products.append(rf"\prod{ends} {density}")
    whole = " ".join(rf"\left( {x} \right)" for x in products) if products[1:] else products[0]
    lead = (" " * (language == "en")).join(filter(None, sentences))
    return Block(lead, name, (Line(whole, "independence"),), True, tuple(facts))


def _is_a_sequence(sample: Sample) -> bool:
    """Its law has other members of it, as in an autoregression."""
    own = {family_of(name) for name in s.names_in(tree_of(sample.member)) if name.sub or name.step}
    return any(family_of(name) in own for name in s.names_in(*map(tree_of, sample.parameters)))


def _law(sample: Sample, context: Context) -> _Law:
    law = _LAWS.get((sample.law, len(sample.parameters)))
    if not law or not sample.first:
        unknown = f"no {sample.law} law with these parameters is known"
        why = f"write its range as {sample.index} = 1, \\dots, N" if law else unknown
        raise ChalkproofError(f"cannot write the likelihood of {sample.member}: {why}")
    for (name, trait), variant in _VARIANTS.items():
        said = sample.member if trait is Trait.FAILURES else sample.parameters[-1]
        tree = s.likeliest(tree_of(said))
        if name == sample.law and isinstance(tree, s.Name) and context.has(family_of(tree), trait):
            return variant
    return _DEVIATION if sample.law == "normal" and sample.parameters[-1] in DEVIATIONS else law


def _is_a_vector(chances: str, context: Context) -> bool:
    """Rather than a family that is defined entry by entry."""
    tree = s.likeliest(tree_of(chances))
    key = context.usage.spelling(tree).key if isinstance(tree, s.Name) else None
    return key is None or key in context.definitions or key in context.declarations


def _filled(template: str, slots: dict[str, str]) -> str:
    return _SLOT.sub(lambda slot: slots[slot[1]], template)


def _slots(sample: Sample, context: Context) -> dict[str, str]:
    texts = dict(zip("xab", (sample.member, *sample.parameters), strict=False))
    if sample.law == "categorical":
        index = "k" if sample.index != "k" else "c"
        texts = {key: _entry(text, index) for key, text in texts.items()}
        texts |= {"k": index, "K": _classes(sample, index, context)}
    return {key.upper(): _closed(text) for key, text in texts.items()} | texts


def _closed(text: str) -> str:
    """So that a power, a minus or a factor may stand beside it."""
    is_whole = isinstance(s.likeliest(tree_of(text)), s.Name | s.Number) and "^" not in text
    return text if is_whole else rf"\left( {text} \right)"


def _entry(vector: str, index: str) -> str:
    match s.likeliest(tree_of(vector)):
        case s.Name(stem, sub, 0, ""):
            return f"{stem}_{{{sub.text if sub else ''}{index}}}"
    return rf"{{\left( {vector} \right)_{index}}}"


def _classes(sample: Sample, index: str, context: Context) -> str:
    """The length of its vector of chances, or the end of a sum in their definition."""
    letters = context.reach(letters_in(tree_of(sample.parameters[0])))
    own = letters_in(tree_of(sample.member), tree_of(sample.parameters[0]))
    sizes = [x.sizes[0] for key, x in context.declarations.items() if key.letter in own and x.sizes]
    bodies = (said.body for key, said in context.definitions.items() if key.letter in own & letters)
    ends = [node.high for node in s.walk(*bodies) if isinstance(node, s.Range)]
    return next((x.stem for x in (*sizes, *ends) if isinstance(x, s.Name)), index.upper())


def _last(sample: Sample, context: Context) -> str:
    """What is said beside the law, or ends the document's sums over its index; or the usual one."""
    if sample.last:
        return sample.last
    if isinstance(end := getattr(context.usage.ranges.get(sample.index), "high", None), s.Name):
        return end.stem
    taken = {family.stem for family in context.seen}
    usual = ("n", "N", "m") if sample.index == "i" else (sample.index.upper(), "N", "M")
    return next((letter for letter in usual if letter not in taken), usual[0])
