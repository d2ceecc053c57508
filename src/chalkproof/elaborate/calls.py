"""Whether a name before a bracket is called, and the calls of the author's own functions."""

from dataclasses import replace
from functools import partial

from chalkproof.bind import conventions
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.heads import moment_of
from chalkproof.bind.keys import Arguments, Key, Spelling, arguments_of, called, family_of
from chalkproof.bind.usage import Fact, Use, facts_in, is_plain_argument
from chalkproof.elaborate import entrywise, names
from chalkproof.elaborate.functions import ARGUMENT
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.scripts import is_inverse, raised, scripted
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.functions import NORMAL_DENSITY
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import ONE, Ref, Term

PROBABILITY = say("it may rest on probability calculus")
_NAMED_IN_WORDS = {conventions.LOGISTIC: Cue.LOGISTIC, conventions.GAMMA: Cue.GAMMA}


def is_call(r: Lowering, tree: s.Applied) -> bool:
    bracket, stem, family = tree.bracket, tree.head.stem, family_of(tree.head)
    key = names.spelling(r, tree.head).key
    is_transposed = isinstance(tree.power, s.Transpose)
    functions = r.context.functions(key._replace(above=key.above.lstrip("'")))
    if not bracket.fence or r.usage.is_sequence(tree.head, bracket):
        return True
    if key.latex in r.shaper.bound:
        return False
    if stem == "P" and isinstance(bracket.items[0], s.Opaque | s.Relation | s.Logic):
        return True  # of an event
    if stem == "P" and r.context.joint and family not in r.frame.values and not r.is_known(key):
        return True
    is_operator = bool(v.word_of(stem)) or stem.startswith((r"\mathbb", r"\mathrm"))
    if (is_operator and stem != r"\mathrm{e}") or len(arguments_of(bracket).trees) > 1:
        return not (
            is_transposed
            or (
                r.is_known(key)
                and not functions
                and bracket.separators == (",",)
                and r.rank(key) == "matrix"
            )
        )
    if tree.scripts.sub and not functions:
        return False
    if stem.startswith(r"\mathcal") and not r.is_known(key):
        return not is_transposed
    if bracket.fence != "( )":
        if not functions and Fact(Use.SEQUENCE, family) in facts_in(tree):
            r.doubt(say("{x} may be a function or a factor", x=key.shown), Width.TOTAL)
        if stem in v.FUNCTION_LETTERS and not functions and not r.is_known(key):
            r.doubt(say("{x} may be a function or a factor", x=key.shown), Width.WIDE)
        return bool(functions) or (stem in conventions.MOMENTS and family not in r.frame.values)
    if is_transposed or any(
        isinstance(one, Name) and family_of(one) == family for one in _operands(bracket)
    ):
        return False
    if functions:
        return True
    in_formula = family in r.frame.values
    is_value = r.is_known(key) or key.latex in r.frame.parameters or r.is_index(key.latex)
    said, point = r.context.definitions.get(key), s.free_letters(bracket) <= {r"\pi", "e"}
    if said and point and said.letters - {r"\pi", "e"} and not tree.head.primes:
        r.doubt(say("{x} may be a function or a factor", x=key.shown), Width.TOTAL)  # as in u(0)
    if is_plain_argument(bracket):
        is_factor = is_value and (isinstance(bracket.items[0], s.Number) or in_formula)
        is_factor |= is_value and isinstance(tree.scripts.sup, s.Transpose)  # as in δ(a)ᵀ
        return not is_factor or bool(tree.head.primes)
    if is_value:
        return False
    if stem in v.BUILT_IN_LETTERS:
        return not in_formula and not (tree.power and r.usage.has(Use.VALUE, family))
    is_called = r.usage.has(Use.CALLED, family) or r.context.has(family, Trait.DEPENDENT)
    question = say("{x} may be a function or a factor", x=key.shown)
    if is_called and in_formula and not key.below:
        return not r.choose(("factor", family), question, even=True)
    if is_called or (v.plain(stem) in v.FUNCTION_LETTERS and not r.usage.has(Use.VALUE, family)):
        return not in_formula
    if not r.usage.has(Use.VALUE, family) and not in_formula:
        r.gap(question)
    return False


def _operands(tree: Tree) -> list[Tree]:
    """What stands in a bracket as a term or a factor."""
    if isinstance(tree, s.Group | s.Sum | s.Product | s.Negated | s.Scripted):
        return [one for child in tree.children for one in _operands(child)]
    return [tree]


def call(r: Lowering, tree: s.Applied) -> Term:
    found, power = names.spelling(r, tree.head), tree.power
    order, arguments = tree.head.primes, arguments_of(tree.bracket)

    def marked(above: str) -> Spelling:
        key, literal = (one._replace(above=above) for one in (found.key, found.literal))
        return found._replace(key=key, literal=literal)

    if is_inverse(power):
        found, power = marked(found.key.above + "^{-1}"), None
    if order and len(arguments.trees) == 1 and not found.key.above.strip("'"):
        value = r.term(arguments.trees[0])
        on_entries = entrywise.acts_on_entries(r, found.key, value)
        variable = ARGUMENT if on_entries else replace(ARGUMENT, shape=r.shaper.shape(value))
        term = applied_to(r, marked(""), [variable])
        for _ in range(order):
            term = t.Partial(term, variable)
        slope = partial(t.At, term, variable)
        term = entrywise.mapped(r, value, slope) if on_entries else slope(value)
    else:
        term = _called(r, found, tree)
    return scripted(r, raised(r, term, power), tree.scripts)


def _key_of(r: Lowering, found: Spelling, arguments: Arguments) -> tuple[Key, bool]:
    """The key of a call, and whether the name's indices are arguments too."""
    literal = called(found.literal, arguments)
    if literal in r.context.definitions:
        return literal, False
    return called(found.key, arguments), bool(found.indices)


def _called(r: Lowering, found: Spelling, tree: s.Applied) -> Term:
    arguments = arguments_of(tree.bracket, variances=True)
    if _key_of(r, found, arguments)[0] not in r.context.definitions:
        arguments = arguments_of(tree.bracket)
    key = _key_of(r, found, arguments)[0]
    if specialised := _with_functions_as_arguments(r, key, arguments):
        return specialised
    vague = moment_of(tree) or not arguments.is_plain_list or found.key.stem.endswith("{P}")
    return _applied(r, found, arguments, list(map(r.term, arguments.trees)), bool(vague))


def applied_to(r: Lowering, found: Spelling, values: list[Term]) -> Term:
    return _applied(r, found, Arguments(",".join("#" * len(values)), ()), values, False)


def _applied(
    r: Lowering, found: Spelling, arguments: Arguments, values: list[Term], vague: bool
) -> Term:
    if len(values) == 1 and entrywise.acts_on_entries(r, found.key, values[0]):
        return entrywise.mapped(r, values[0], lambda x: _applied(r, found, arguments, [x], vague))
    key, indexed = _key_of(r, found, arguments)
    definition, shown = r.definition(key), found.literal.latex
    before = names.indices_of(r, found) if indexed else ()
    if definition and (instance := _instance(r, definition, [*before, *values])):
        return instance
    if definition:  # at other arguments it is an unknown
        r.gap(say("the definition of {x} does not show all its arguments", x=shown), Width.WIDE)
        other = key._replace(above=key.above + r"^{\circ}")
        r.inference.keys[other.latex] = other
        return Ref(other.latex, (*before, *values), definition.head.shape)
    if key in _NAMED_IN_WORDS and _is_built_in(r, key):
        r.guess(conventions.BUILT_IN[key])
        return t.call(v.BUILT_IN_LETTERS[key.stem], values[0])
    if (
        not arguments.pattern.strip("#,")
        and r.meaning(found.key)
        and (known := r.definition(found.key))
    ):
        if all(isinstance(value, Ref) and value.name in r.reached(known.body) for value in values):
            return r.member(found.key, before)
    if found.key == Key(r"\mathcal{N}") and arguments.pattern in ("#|#,#", "#;#,#"):
        return _normal_density(r, *values)
    for place, value in enumerate(values):
        if isinstance(value, Ref) and value.name in r.shaper.along:
            r.shaper.runs_along(value, r.inference.size(key.latex + "'" * place))
    if vague:
        r.gap(PROBABILITY, Width.WIDE)
    else:
        r.gap(say("{x} is a function that the document does not define", x=shown))
    return r.member(key, (*before, *values))


def _is_built_in(r: Lowering, key: Key) -> bool:
    if r.is_known(key.uncalled) or key in r.context.definitions:
        return False
    if names.has_rival(r, key) and _NAMED_IN_WORDS[key] not in r.context.cues:
        return False
    return not r.usage.has(Use.ALONE, key.stem) or r.usage.has(Use.DIFFERENTIATED, key.stem)


def _normal_density(r: Lowering, x: Term, mean: Term, variance: Term) -> Term:
    r.doubt(say("the normal density may be meant with other parameters"), Width.WIDE)
    r.guess(say("{x} is the normal density, with its mean and variance", x=r"\mathcal{N}"))
    shaper, tau = r.shaper, t.Mul((t.TWO, t.Const("pi")))
    gap = shaper.add([x, t.Neg(mean)])
    if "I" in free_names(variance):
        shaper.promote(t.Ref("I"), matrix=True)
    if not is_scalar(variance):
        shaper.promote(gap)
    if is_scalar(gap):
        form: Term = shaper.divide(t.Pow(gap, t.TWO), variance)
        volume: Term = t.Mul((tau, variance))
    else:
        shaper.promote(variance, matrix=True)
        form = shaper.multiply([shaper.transpose(gap), shaper.power(variance, t.Neg(ONE)), gap])
        if is_scalar(variance):
            raise Unreadable(say("the covariance of a normal density is not a matrix"))
        volume = t.Mul((t.Pow(tau, shaper.shape(gap)[0]), t.call("det", variance)))
        _take_as_symmetric(r, variance)
    density = t.Div(t.call("exp", t.Neg(t.Div(form, t.TWO))), t.call("sqrt", volume))
    shaper.notations[density] = Ref(NORMAL_DENSITY, (x, mean, variance))
    return density


def _take_as_symmetric(r: Lowering, covariance: Term) -> None:
    """Each member of its family, if it has no definition and is no function's parameter."""
    if not isinstance(covariance, Ref) or t.is_function_name(covariance.name):
        return
    key = r.inference.keys.get(covariance.name)
    if not key or r.meaning(key) or r.is_local(key) or not r.shaper.is_square(covariance):
        return
    indices = [Ref(rf"\text{{member {n}}}", domain="integer") for n in range(len(covariance.args))]
    member = replace(covariance, args=tuple(indices))
    symmetric: t.Condition = t.Compare("=", member, t.call("transpose", member))
    for index in indices:
        symmetric = t.ForAll(index, None, symmetric)
    r.trace.axioms[symmetric] = None
    r.guess(say("the covariance {x} is symmetric", x=key.shown))


def _instance(r: Lowering, definition: Definition, values: list[Term]) -> Term | None:
    head, shaper = definition.head, r.shaper
    used = r.reached(definition.body)
    hidden = used - {arg.name for arg in head.args if isinstance(arg, Ref)}
    for parameter, value in zip(head.args, values, strict=True):
        assert isinstance(parameter, Ref)
        if parameter.name not in used and value != parameter and hidden:
            return None
        rows, columns = shaper.shape(value)
        if parameter.name in conventions.INDETERMINATES and rows == columns != ONE:
            raise Unreadable(say("it may put a matrix into a polynomial or a power series"))
        if is_scalar(parameter) and not is_scalar(value) and len(values) == 1 and is_scalar(head):
            return entrywise.mapped(r, value, lambda entry: replace(head, args=(entry,)))
    fitted = [shaper.alike([one, other])[1] for one, other in zip(head.args, values, strict=True)]
    return replace(head, args=tuple(fitted))


def _with_functions_as_arguments(r: Lowering, key: Key, arguments: Arguments) -> Term | None:
    """`H(p, q) := -Σ p(x) log q(x)` is read anew for each pair of functions that it is given."""
    said = r.meaning(key)
    if said is None or not any(_is_called_in(name, said.body) for name in said.head.arguments):
        return None
    given = [tree.stem for tree in arguments.trees if isinstance(tree, Name)]
    if not len(given) == len(arguments.trees) == len(said.head.arguments):
        raise Unreadable(say("a function is passed something that is not a function's name"))
    pairs = zip(said.head.arguments, given, strict=True)
    renamed = {old.stem: r.frame.renamed.get(new, new) for old, new in pairs}
    instance = key._replace(call=", ".join(renamed.values()))
    with r.within(replace(r.frame, renamed=renamed)):
        head = replace(said.head, arguments=())
        definition = r.definition(instance, replace(said, head=head, earlier=None))
    return definition.head if definition else r.member(instance)


def _is_called_in(parameter: Name, body: Tree) -> bool:
    uses = {fact.use for fact in facts_in(body) if fact.family.stem == parameter.stem}
    return (
        parameter.stem in conventions.PASSED_AS_FUNCTIONS
        and Use.CALLED in uses
        and Use.VALUE not in uses
    )
