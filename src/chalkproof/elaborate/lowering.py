"""One round of lowering: the symbols of a context, with their shapes and definitions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from chalkproof.bind import context as bound
from chalkproof.bind.context import Context, Rank
from chalkproof.bind.cues import Trait
from chalkproof.bind.heads import keys_in
from chalkproof.bind.keys import Family, Key
from chalkproof.bind.usage import Use
from chalkproof.elaborate.inference import Inference
from chalkproof.elaborate.shaping import Shaper
from chalkproof.elaborate.trace import Choice, Gap, Trace, Width
from chalkproof.messages import Message, say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_bold, is_capital, word_of
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import ONE, SCALAR, Domain, Ref, Shape, Term


@dataclass(frozen=True)
class Frame:
    """Where in a formula or a definition the lowering stands."""

    place: str = ""  # it tells one identity matrix from another
    values: frozenset[Family] = frozenset()  # used as values in the formula
    free: frozenset[str] = frozenset()  # letters that the formula has outside its sums
    counters: frozenset[str] = frozenset()  # letters that it has as indices
    differentiated_by: frozenset[str] = frozenset()  # the variables of its derivatives
    labelled: Tree | None = None  # a last figure whose per cent or degrees convert nothing
    parameters: frozenset[str] = frozenset()
    defining: tuple[str, ...] = ()  # the definitions that are being lowered, outermost first
    renamed: Mapping[str, str] = field(default_factory=dict)  # functions passed as arguments
    distribution: str | None = None  # of the expectation around it


@dataclass(frozen=True)
class Lowered:
    """A definition as it was said, and as terms unless it could not be read."""

    said: bound.Definition
    trace: Trace
    definition: Definition | None = None
    inputs: frozenset[str] = frozenset()  # all the names that it reaches
    fault: Message | None = None


class Lowering(ABC):
    def __init__(self, context: Context, inference: Inference, chosen: frozenset[object]) -> None:
        self.context, self.usage = context, context.usage
        self.inference, self.chosen = inference, chosen
        self.shaper = Shaper(inference)
        self.frame, self.trace = Frame(), Trace()
        self.lowered: dict[str, Lowered] = {}
        self.integrated: list[Ref] = []  # the variables of the integrals so far
        self.drawn: set[str] = set()  # the letters that an expectation is said to be over
        self.has_differentials = self.has_blocks = self.has_cross_products = False
        members = (key for key in context.definitions if key.below == "#" and not key.call)
        self.shaper.entrywise = {key._replace(below="").latex for key in members}

    @abstractmethod
    def term(self, tree: Tree) -> Term: ...

    @abstractmethod
    def definition(self, key: Key, said: bound.Definition | None = None) -> Definition | None:
        """`None` if there is none, or it cannot be read: then the name is an unknown."""

    def scalar(self, tree: Tree) -> Term:
        return self.shaper.scalar(self.term(tree))

    def gap(self, reason: Message, width: Width = Width.NARROW) -> None:
        self.trace.gaps[Gap(reason, width)] = None

    def doubt(self, reason: Message, width: Width) -> None:
        self.trace.gaps[Gap(reason, width, is_doubt=True)] = None

    def guess(self, text: str) -> None:
        self.trace.guesses[text] = None

    def rest_on(self, said: bound.Said) -> None:
        (self.trace.guesses if said.guessed else self.trace.stated)[said.text] = None

    def choose(self, key: object, question: Message, even: bool = False) -> bool:
        """Whether to take the second reading."""
        self.trace.choices[Choice(key, question, even)] = None
        return key in self.chosen

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        outer, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = outer

    @contextmanager
    def binding(self, *variables: Ref) -> Iterator[None]:
        outer = self.shaper.bound
        self.shaper.bound = outer | {variable.name: variable for variable in variables}
        try:
            yield
        finally:
            self.shaper.bound = outer

    @contextmanager
    def apart(self, place: str) -> Iterator[None]:
        """For something that was written elsewhere, outside the sums that are open here."""
        shaper = self.shaper
        outer, shaper.bound, shaper.along = (shaper.bound, shaper.along), {}, {}
        in_hadamard, shaper.in_hadamard = shaper.in_hadamard, False
        try:
            with self.within(replace(self.frame, place=place, parameters=frozenset())):
                yield
        finally:
            shaper.bound, shaper.along = outer
            shaper.in_hadamard = in_hadamard

    def meaning(self, key: Key) -> bound.Definition | None:
        """What defines the name. A value or a solution leaves it a variable."""
        said = self.context.definitions.get(key)
        return None if said is None or said.is_case else said

    def is_known(self, key: Key) -> bool:
        return self.meaning(key) is not None or key in self.context.declarations

    def is_value_or_function(self, name: Name) -> bool:
        """Whether the document has its own use for the letter."""
        key = Key(name.stem)
        is_value = self.is_known(key) or self.usage.has(Use.VALUE, name.stem)
        return is_value or bool(self.context.functions(key))

    def is_said_to_be_random(self, name: Name) -> bool:
        family = Family(name.stem, name.sub is not None)
        return self.usage.has(Use.RANDOM, family) or self.context.has(family, Trait.RANDOM)

    def is_row(self, key: Key) -> bool:
        """The entries of a row vector are not rows."""
        return (key.family, Trait.ROW) in self.context.traits and not key.call

    def is_operator(self, key: Key) -> bool:
        """Or an element of a group or a ring: whatever need not commute."""
        is_number = key in self.context.declarations or self.context.has(key.family, Trait.REAL)
        is_usual = self.usage.has(Use.OPERATOR, key.family) and not (is_number or is_bold(key.stem))
        return is_usual or self.context.has(key.family, Trait.OPERATOR)

    def is_local(self, key: Key) -> bool:
        return key.latex in self.shaper.bound or key.latex in self.frame.parameters

    def is_index(self, letter: str) -> bool:
        variable = self.shaper.bound.get(letter)
        return variable.domain != "real" if variable else self.usage.is_index(letter)

    def is_present(self, key: Key) -> bool:
        """Whether a vector or matrix of this name is declared, defined or used whole."""
        if key.latex in self.inference.whole:
            return True
        if declared := self.context.declarations.get(key):
            return bool(declared.rank)
        is_ready = self.meaning(key) and not self._rests_on_an_open_definition(key)
        definition = self.definition(key) if is_ready else None
        return definition is not None and not is_scalar(definition.head)

    def _rests_on_an_open_definition(self, key: Key) -> bool:
        """The z_k of `a_k := e^{z_k}` is no entry of a Z that is defined through a."""
        if not self.frame.defining or key.latex in self.lowered:
            return False
        beneath = [key]
        for one in beneath:
            if said := self.meaning(one):
                beneath += set(keys_in(said.body, self.usage)).difference(beneath)
        return any(one.latex in self.frame.defining for one in beneath[1:])

    def rank(self, key: Key) -> Rank | None:
        if declared := self.context.declarations.get(key):
            return declared.rank
        if self.meaning(key) and (definition := self.definition(key)):
            shape = shape_of(definition.head)
            return None if shape == SCALAR else "vector" if ONE in shape else "matrix"
        if self.is_row(key):
            return "vector"
        if known := self.inference.ranks.get(key.latex):
            return known
        if self.is_operator(key) and not key.call:
            return "matrix"  # matrices of every size obey only the laws that all operators do
        if self.usage.has(Use.ADJOINED, key.family) and not is_bold(key.stem):
            return "matrix"
        written = is_bold(key.stem) or self.usage.has(Use.TRANSPOSED, key.family)
        if written and not self.usage.has(Use.INDEX, key.family):
            return "matrix" if is_capital(key.stem) and not word_of(key.stem) else "vector"
        return None

    def domain(self, key: Key) -> Domain:
        declared = self.context.declarations.get(key)
        inferred = self.inference.domains.get(key.latex, "real")
        return (
            declared.domain
            if declared and declared.domain != "real" and inferred != "size"
            else inferred
        )

    def size(self, tree: Tree) -> Term:
        with self.apart(self.frame.place):
            size = self.scalar(tree)
        self.shaper.narrow(size, "size")
        return size

    def shape(self, key: Key) -> Shape:
        name, declared = key.latex, self.context.declarations.get(key)
        self.inference.keys[name] = key
        if declared and declared.firm:
            self.shaper.firm.add(name)
        if declared and (declared.sizes or not declared.rank):
            rows, columns, *_ = *map(self.size, declared.sizes), ONE, ONE
            return (ONE, rows) if columns == ONE and self.is_row(key) else (rows, columns)
        rank = self.rank(key)
        if rank is None:
            fixed = any(self.usage.has(use, key.family) for use in (Use.SCALAR, Use.INDEX))
            if not fixed and self.domain(key) == "real":
                self.shaper.open.add(name)
            return SCALAR
        # The size that is named for a family is the number of its members.
        size = self.inference.size(name + r"^\bot" * ("#" in key.uncalled.latex))
        if rank == "vector":
            return (ONE, size) if self.is_row(key) else (size, ONE)
        shape = size, self.inference.size(name + r"^\top")
        if self.context.has(key.family, Trait.SQUARE) or self.is_operator(key):
            return shape[0], shape[0]
        if not declared:
            self.shaper.guessed_matrices[name] = shape
        return shape

    def variable(self, key: Key, args: tuple[Term, ...] = ()) -> Ref:
        """The symbol as an unknown, whatever defines it."""
        return Ref(key.latex, args, self.shape(key), self.domain(key))

    def member(self, key: Key, args: tuple[Term, ...] = (), whole: bool = True) -> Ref:
        name = key.latex
        self.inference.keys[name] = key
        if name in self.frame.defining and name not in self.frame.parameters:
            raise Unreadable(say("it goes round in a circle"))
        definition = None if name in self.frame.parameters else self.definition(key)
        ref = replace(definition.head, args=args) if definition else self.variable(key, args)
        if name in self.inference.rooted and not definition:
            self._define_as_square(ref)
        if whole and ref.shape != SCALAR:
            self.inference.note(self.inference.whole, name)
        return ref

    def _define_as_square(self, matrix: Ref) -> None:
        """A matrix that has a square root is the square of it."""
        self.shaper.is_square(matrix)
        self.shaper.roots[matrix] = root = replace(matrix, name=matrix.name + "^{1/2}")
        self.shaper.definitions[matrix.name] = Definition(matrix, t.Mul((root, root)))

    def reached(self, term: Term) -> frozenset[str]:
        """The free names of a term and of the definitions that it uses."""
        own = free_names(term)
        return own.union(*(self.lowered[name].inputs for name in own if name in self.lowered))
