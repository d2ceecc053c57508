"""The state of one pass over a chain: the definitions, shapes and domains of its names."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from chalkproof.meaning import defining, expression
from chalkproof.meaning.carrying import sample_mean
from chalkproof.meaning.inference import Inference
from chalkproof.meaning.names import Name, is_bold, is_capital, name_of, plain, with_running_indices
from chalkproof.meaning.scope import Defined, Rank, Scope
from chalkproof.meaning.shaping import Shaper
from chalkproof.meaning.survey import bold_key, template_key
from chalkproof.notation.atoms import Atom, Row, Unreadable, atoms_in, spell
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_symbols
from chalkproof.terms.tree import ONE, SCALAR, Domain, Ref, Shape, Term


@dataclass(frozen=True)
class Doubt:
    """Why a failing step may not be wrong. If `firm`, only an edit of a long step overrules it."""

    reason: str
    firm: bool = False


@dataclass(frozen=True)
class Choice:
    """Two readings of one expression. A `lenient` second reading only excuses a failure."""

    key: str
    question: str
    lenient: bool = False
    warns: bool = False  # a step that needs the second reading is written wrongly
    cure: str = "{}: add brackets"  # said, with the question, where the readings disagree


class Resolver:
    """One pass over a chain, under one inference and one set of choices."""

    def __init__(self, scope: Scope, inference: Inference, chosen: frozenset[str] = frozenset()):
        self.scope = scope
        self.survey = scope.survey
        self.inference = inference
        self.chosen = chosen
        self.shaper = Shaper(self)
        self.values: frozenset[str] = frozenset()  # used as values in the chain at hand
        self.definitions: dict[str, Definition] = {}
        self.inputs: dict[str, frozenset[str]] = {}  # all that each definition reaches
        self.choices: dict[str, Choice] = {}
        self.doubts: list[Doubt] = []
        self.held: set[str] = set()  # what the chain's earlier derivatives have held fixed
        self.invisible: list[Atom] = []  # braces that group what the print does not
        self.open_shapes: set[str] = set()
        self.guessed_entries: dict[Term, str] = {}
        self.guessed_matrices: dict[str, Shape] = {}
        self.bound: dict[str, Ref] = {}
        self.ranges: dict[str, list[Term]] = {}  # the sizes that each open sum's index runs along
        self.parameters: frozenset[str] = frozenset()
        self.renamed: Mapping[str, str] = {}
        self.place = ""  # what is being read; it tells one identity matrix from another
        self.integrated: list[Ref] = []  # the variables of the integrals so far
        self.rounded_up: int | None = None  # the offset of a decimal to raise by half a digit
        self.free_indices: frozenset[str] = frozenset()  # letters that the chain has outside sums
        self.distribution: str | None = None  # of the expectation that is being read
        self.distributions: set[str] = set()
        self.supposed: dict[str, str] = {}  # definitions that the document leaves unsaid
        self.roots: dict[Term, Ref] = {}  # the positive definite square root of a matrix
        self.expects = False  # the side has an expectation
        self.plain_logs = False  # some logarithm has no stated base
        self.antiderivatives: dict[str, Ref] = {}  # the variables of indefinite integrals
        self._definition_doubts: dict[str, list[Doubt]] = {}
        self._definition_choices: dict[str, dict[str, Choice]] = {}
        self.defining: list[str] = []  # the definitions that are being read, outermost first

    def term(self, row: Row) -> Term:
        return expression.read(self, row)

    def doubt(self, reason: str, firm: bool = False) -> None:
        self.doubts.append(Doubt(reason, firm))

    def choose(
        self, key: str, question: str, lenient: bool = False, warns: bool = False, cure: str = ""
    ) -> bool:
        self.choices.setdefault(key, Choice(key, question, lenient, warns, cure or Choice.cure))
        return key in self.chosen

    @contextmanager
    def binding(self, *variables: Ref) -> Iterator[None]:
        outer = self.bound
        self.bound = outer | {variable.name: variable for variable in variables}
        try:
            yield
        finally:
            self.bound = outer

    def name(self, atom: Atom) -> Name:
        name = self.scripts_of(atom)
        if atom.sub is None or name.lower or self.is_known(name.literal):
            return name
        member = with_running_indices(name, atom.sub, self.is_index)
        if member is not name and any(spell(index) in self.ranges for index in member.indices):
            self.doubt(f"it is not clear what the subscript of {name.literal} stands for")
        return member

    def scripts_of(self, atom: Atom) -> Name:
        text = self.renamed.get(atom.text, atom.text)
        if atom.kind == "letter" and is_bold(text):
            text = self.survey.bold.get(bold_key(text), text)
        if text != atom.text:
            atom = replace(atom, text=text)
        if atom.sub is None:
            return name_of(atom, self.is_index)
        member = name_of(
            atom,
            lambda s: self.is_index(s) or (s.islower() and len(s) == 1 and not self.is_value(s)),
        )
        if member.lower and member.template in self.scope.definitions:
            return member
        whole = any(map(self.is_present, self.parents(text, capitals=True)))
        single = all(len(inner.text) == 1 and inner.text != "T" for inner in atoms_in(atom.sub))
        if whole and (single or self.has_numbered_entry(text, spell(atom.sub))):
            pairs = any(self.rank(stem) == "matrix" for stem in self.parents(text, capitals=True))
            return name_of(atom, lambda s: self.is_index(s) or not self.is_value(s), pairs)
        return name_of(atom, self.is_index)

    def has_numbered_entry(self, stem: str, digits: str) -> bool:
        """`A_{12}` is an entry of a matrix of a stated size; of another, it may be a block."""
        declared = filter(None, map(self.scope.declarations.get, self.parents(stem, capitals=True)))
        sizes = ("".join(map(spell, entry.sizes)) for entry in declared if len(entry.sizes) == 2)
        return any(len(both) == len(digits) == 2 and (both + digits).isdigit() for both in sizes)

    def is_index(self, letter: str) -> bool:
        bound = self.bound.get(letter)
        return bound.domain != "real" if bound else self.survey.is_index(letter)

    def is_value(self, letter: str) -> bool:
        return self.is_known(letter) or letter in self.values

    def is_known(self, name: str) -> bool:
        return name in self.scope.definitions or name in self.scope.declarations

    def is_present(self, name: str) -> bool:
        """Whether a vector or matrix of this name is declared, defined or used whole."""
        if name in self.inference.whole:
            return True
        if declared := self.scope.declarations.get(name):
            return bool(declared.sizes)
        definition = self.definition(name)
        return definition is not None and not is_scalar(definition.head)

    def parents(self, stem: str, capitals: bool = False) -> list[str]:
        letter = plain(stem)
        stems = (
            [stem, stem.replace(letter, letter.upper())]
            if capitals and len(letter) == 1
            else [stem]
        )
        spelt = (s for one in stems for s in (one, self.survey.bold.get(bold_key(one), one)))
        return list(dict.fromkeys(spelt))

    def rank(self, name: str) -> Rank | None:
        if declared := self.scope.declarations.get(name):
            return (None, "vector", "matrix")[len(declared.sizes)]
        if name in self.scope.definitions and (definition := self.definition(name)):
            shape = shape_of(definition.head)
            return None if shape == SCALAR else "vector" if ONE in shape else "matrix"
        if known := self.inference.ranks.get(name):
            return known
        key = template_key(name)
        written = is_bold(name.partition("_")[0].partition("(")[0]) or self.survey.has(
            "transposed", key
        )
        if written and not self.survey.has("index", key):
            return "matrix" if is_capital(key) and not name.startswith(r"\text") else "vector"
        return None

    def has_firm_shape(self, ref: Ref) -> bool:
        declared = self.scope.declarations.get(ref.name)
        defined = self.scope.definitions.get(ref.name)
        if ref.name in self.definitions and defined:
            return defined.firmness != "plain" and all(
                self.has_firm_shape(inner)
                for inner in free_symbols(self.definitions[ref.name].body).values()
            )
        return declared.firm if declared else ref.shape == SCALAR

    def narrow(self, term: Term, domain: Domain) -> None:
        for name, ref in free_symbols(term).items():
            if name not in self.bound and name not in self.definitions and is_scalar(ref):
                self.inference.narrow(name, domain)

    def runs_along(self, index: Term, size: Term) -> None:
        self.narrow(index, "integer")
        if isinstance(index, Ref) and index.name in self.ranges:
            self.ranges[index.name].append(size)

    def size(self, row: Row) -> Term:
        with self.apart(self.place):
            size = self.shaper.scalar(self.term(row), "a size")
        self.narrow(size, "size")
        return size

    def member(self, name: str, args: tuple[Term, ...] = (), whole: bool = True) -> Ref:
        if name in self.defining and name not in self.parameters:
            raise Unreadable("it goes round in a circle")
        definition = None if name in self.parameters else self.definition(name)
        if definition:
            ref = replace(definition.head, args=args)
        else:
            ref = Ref(name, args, self.shape(name), self.domain(name))
        if name in self.inference.rooted and not definition:
            ref = defining.as_square(self, ref)
        if whole and ref.shape != SCALAR:
            self.inference.note(self.inference.whole, name)
        return ref

    def domain(self, name: str) -> Domain:
        declared = self.scope.declarations.get(name)
        inferred = self.inference.domains.get(name, "real")
        return declared.domain if declared and inferred == "real" else inferred

    def shape(self, name: str) -> Shape:
        if declared := self.scope.declarations.get(name):
            rows, columns, *_ = *map(self.size, declared.sizes), ONE, ONE
            return rows, columns
        rank = self.rank(name)
        if rank is None:
            key = template_key(name)
            fixed = self.survey.has("scalar", key) or self.survey.has("index", key)
            if not fixed and self.domain(name) == "real":
                self.open_shapes.add(name)
            return SCALAR
        if rank == "vector":
            return self.inference.size(name), ONE
        shape = self.inference.size(name), self.inference.size(name + r"^\top")
        self.guessed_matrices[name] = shape
        return shape

    @contextmanager
    def apart(self, place: str) -> Iterator[None]:
        """Reads something that was written elsewhere, outside the sums that are open here."""
        kept = self.bound, self.ranges, self.parameters, self.place, self.invisible, self.rounded_up
        self.bound, self.ranges, self.parameters, self.place = {}, {}, frozenset(), place
        self.invisible, self.rounded_up = [], None
        try:
            yield
        finally:
            self.bound, self.ranges, self.parameters, self.place = kept[:4]
            self.invisible, self.rounded_up = kept[4:]

    def definition(self, key: str, entry: Defined | None = None) -> Definition | None:
        """`None` if there is none, or it cannot be read: then the name is an unknown."""
        if key not in self._definition_doubts and key not in self.defining:
            entry = entry or self.scope.definitions.get(key) or self.inference.carried.get(key)
            entry = entry or defining.by_entries(self, key)
            if entry is None and (entry := sample_mean(self.scope, key)):
                self.supposed[key] = f"{key} = {spell(entry.body)}"
            if entry is None:
                return None
            if entry.stated:
                self.supposed[key] = entry.stated
            outer, self.doubts = self.doubts, [Doubt(entry.doubt)] if entry.doubt else []
            choices, self.choices = self.choices, {}
            self.defining.append(key)
            try:
                self.definitions[key] = defining.define(self, key, entry)
            except Unreadable as fault:
                self.doubt(f"the definition of {key.replace('#', '·')} was not read: {fault}", True)
            finally:
                self.defining.pop()
                self._definition_doubts[key], self.doubts = self.doubts, outer
                self._definition_choices[key], self.choices = self.choices, choices
        self.choices |= self._definition_choices.get(key, {})
        self.doubts += self._definition_doubts.get(key, ())
        return self.definitions.get(key)

    def check_definition(self, key: str) -> None:
        if self.definition(key) is None:
            raise Unreadable(self._definition_doubts[key][-1].reason)
