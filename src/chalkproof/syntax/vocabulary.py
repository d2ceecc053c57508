"""The LaTeX commands and characters that the grammar knows."""

import re
import unicodedata
from functools import lru_cache

from chalkproof.terms.functions import BY_SPELLING


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


GREEK = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta "
    "Lambda Xi Pi Sigma Upsilon Phi Psi Omega varDelta varTheta varLambda varXi varPi "
    "varSigma varPhi varPsi varOmega ell hbar"
)

# Letters that stand for a function unless the document uses them for a value.
FUNCTION_LETTERS = frozenset("fghFG") | _commands("phi varphi psi Phi ell")
LOSSES = ("L", "J", r"\mathcal{L}", r"\ell")  # a factor after the gradient of one multiplies it
BUILT_IN_LETTERS = {r"\sigma": "sigmoid", r"\Gamma": "gamma"}

_GREEK_CHARACTERS = {
    unicodedata.lookup(
        f"GREEK {'SMALL' if command[1].islower() else 'CAPITAL'} LETTER "
        + command[1:].upper().replace("LAMBDA", "LAMDA")
    ): command
    for command in GREEK
    if not command.startswith((r"\var", r"\ell", r"\hbar"))
}

SYNONYMS = _GREEK_CHARACTERS | _spellings(
    {
        "-": "− – ‐",
        ":=": r"\coloneqq \coloneq \triangleq \defeq ≔ ≜",
        "=:": r"\eqqcolon",
        "<": r"\lt",
        ">": r"\gt",
        r"\le": r"\leq \leqslant \leqq ≤ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ≧",
        r"\ne": r"\neq ≠",
        r"\approx": r"\simeq \approxeq \fallingdotseq \cong \doteq ≈ ≒",
        r"\equiv": "≡",
        r"\propto": r"\varpropto ∝",
        r"\in": "∈",
        r"\to": r"\rightarrow \longrightarrow →",
        r"\leftarrow": r"\gets \longleftarrow ←",
        r"\Rightarrow": r"\implies \Longrightarrow \therefore ⇒",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow ⇔",
        r"\cdot": r"\cdotp \centerdot · ⋅ ・",
        r"\times": "×",
        r"\div": "÷",
        r"\odot": "⊙",
        r"\otimes": "⊗",
        "*": r"\ast ∗",
        r"\top": r"\intercal ⊤",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \dotso \vdots \ddots \hdots … ⋯",
        "|": r"\vert",
        r"\|": r"\Vert \parallel ‖",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        r"\land": r"\wedge",
        r"\lor": r"\vee",
        ":": r"\colon",
        "＃": r"# \#",
        ",": "、",
        ".": "。",
        "'": "′ ’",
        r"\\": r"\cr \newline",
        r"\quad": r"\qquad \hfill",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": r"∫ \iint \iiint",
        r"\partial": "∂",
        r"\nabla": "∇",
        r"\infty": "∞",
        r"\epsilon": "ϵ",
        r"\phi": "ϕ",
        r"\mu": "µ",
        r"\Gamma": r"\varGamma",
        r"\ell": "ℓ",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\boldsymbol": r"\bm \pmb \bold \mathbfit",
        r"\mathbb": r"\Bbb \mathds \mathbbm",
        r"\mathrm": r"\operatorname \mathsf \mathtt \mathit \mathop",
        r"\text": r"\mbox \hbox \textrm \textit \textsf \texttt \textnormal \textup \textsc \emph "
        r"\intertext \shortintertext",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline",
        r"\vec": r"\overrightarrow",
        r"\overset": r"\stackrel",
    }
)

# Relations that make a step, and those that only say what something is.
STEP_RELATIONS = frozenset({"=", ":=", "=:", "<", ">"}) | _commands(
    "le ge ne approx equiv propto leftarrow"
)
RELATIONS = STEP_RELATIONS | _commands(
    "in notin sim to mapsto subset subseteq supset supseteq succ succeq prec preceq ll gg perp"
)
CONNECTIVES = {r"\Rightarrow": "implies", r"\iff": "iff", r"\because": "remark", r"\forall": "if"}
OPERATORS = frozenset("+-*/") | _commands("cdot times div odot otimes circ pm mp")
BIG_OPERATORS = _commands("sum prod int lim")
BRACKETS = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
FENCES = ("( )", "[ ]", r"\{ \}")  # the brackets that only group

# Defined in a preamble or a site's settings that may be out of sight, but always to mean this.
USUAL_MACROS = {
    **{rf"\{x}": rf"\mathbb{{{x[0]}}}" for x in ("E", "R", "Z", "EE", "NN", "PP", "RR", "ZZ")},
    **{rf"\{word}": word for word in ("Var", "Cov", "KL", "Re", "Im", "gcd", "lcm")},
}

BOLD_FONTS = _commands("mathbf boldsymbol vec")
FONTS = BOLD_FONTS | _commands("mathcal mathbb mathfrak mathscr")
ACCENTS = _commands("hat tilde bar check breve dot ddot underline")
SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\sf": r"\mathrm"}

THIN_SPACES = frozenset({"~", "\\ ", "\\\n", r"\,", r"\;", r"\:", r"\>"}) | _commands(
    "thinspace enspace medspace thickspace space"
)
# Commands that change only the look, with the number of arguments that go with them.
HIGHLIGHTS = _commands("boxed alert")
WRAPPERS = frozenset({*HIGHLIGHTS, r"\smash"})  # the group after one is its argument
NOTES = _commands("label tag footnote")
LOOKS = dict.fromkeys(
    _commands(
        "! displaystyle textstyle scriptstyle limits nolimits nonumber notag allowbreak relax "
        "small footnotesize scriptsize tiny normalsize large Large strut mathstrut qedhere "
        "displaybreak protect negthinspace mathopen mathclose mathord mathbin mathrel "
        "mathclap shoveleft shoveright ensuremath pause hline it hfil hss"
    )
    | WRAPPERS,
    0,
) | dict.fromkeys(_commands("color textcolor phantom hphantom vphantom vspace colorbox") | NOTES, 1)

ROW_ENVIRONMENTS = frozenset(
    "equation align aligned alignat alignedat flalign eqnarray split gather gathered multline "
    "multlined displaymath math subequations array dmath IEEEeqnarray xalignat xxalignat".split()
)
MATRIX_ENVIRONMENTS = frozenset("matrix pmatrix bmatrix Bmatrix vmatrix smallmatrix".split())
CASE_ENVIRONMENTS = frozenset({"cases", "dcases"})

# Functions that authors write with no backslash, the longer of two alike first.
BARE_FUNCTIONS = "log ln exp sinh cosh tanh sin cos tan max min det".split()
BARE_WORDS = frozenset("Var var Cov cov KL MSE RSS SSE TSS Tr tr Pr sgn erf std gcd lcm".split())
# Made of other built-ins.
COMPOSITES = ("softmax", "relu", "softplus", "logit", "logsumexp", "vec", "lg")
COMPLEX_PARTS = ("Re", "Im")

PARTIAL = r"\partial"
DIFFERENTIALS = (PARTIAL, "d", r"\mathrm{d}")
TRANSPOSES = frozenset(
    {"T", r"\top", r"\mathrm{T}", r"\mathrm{t}", r"\mathbf{T}", r"\boldsymbol{T}"}
)
INDEX_LETTERS = frozenset("ijklmnt")
STEP_LETTERS = INDEX_LETTERS | {"r", "s", r"\ell", r"\tau"}  # of an iterate, as in x^{(s+1)}
_DRESS = re.compile("|".join(re.escape(c + "{") for c in sorted(FONTS | ACCENTS | {r"\mathrm"})))


def function_word(word: str) -> str | None:
    """The usual spelling, if it names a built-in function."""
    return word if word in BY_SPELLING else word.lower() if word.lower() in COMPOSITES else None


@lru_cache(maxsize=4096)
def plain(stem: str) -> str:
    """The letter under its fonts and accents."""
    bare = _DRESS.sub("", stem)
    return bare[: len(bare) - len(_DRESS.findall(stem))]


def word_of(stem: str) -> str:
    """The word that a name is written as, or nothing if it is a letter."""
    return stem[len(r"\text{") : -1] if stem.startswith(r"\text{") else ""


def is_differential(text: str) -> bool:
    return text in DIFFERENTIALS and text != PARTIAL


@lru_cache(maxsize=4096)
def is_bold(stem: str) -> bool:
    return any(font + "{" in stem for font in BOLD_FONTS)


@lru_cache(maxsize=4096)
def is_capital(stem: str) -> bool:
    return plain(stem).lstrip("\\")[:1].isupper()


def accent_of(stem: str) -> str:
    accent = stem.partition("{")[0]
    return accent if accent in ACCENTS else ""
