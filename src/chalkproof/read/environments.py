"""What LaTeX's standard names stand for."""

from chalkproof.read.nesting import BULLETED, NUMBERED


def _starred(names: str) -> frozenset[str]:
    return frozenset(name + star for name in names.split() for star in ("", "*"))


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


# These set out rows or numbers, so a formula keeps its `\begin` and `\end`.
DISPLAYS = _starred(
    "equation align alignat xalignat xxalignat flalign gather multline eqnarray IEEEeqnarray empheq"
)
# These are no more than delimiters.
PLAIN_DISPLAYS = _starred("displaymath dmath")
NEVER_READ = _starred(
    "verbatim Verbatim BVerbatim semiverbatim alltt lstlisting minted comment filecontents "
    "tikzpicture tikzcd pgfpicture picture pspicture circuitikz forest asy "
    "LVerbatim spverbatim tcblisting Sinput Soutput pycode pyblock sageblock sagesilent luacode"
)
# These hold mathematics, in a layout that no formula has.
UNREAD_DISPLAYS = _starred(
    "numcases subnumcases mathpar darray dseries xy equationarray subeqnarray "
    "mini mini! maxi maxi! argmini argmaxi"
)

# Each opener with its closer.
KEPT_CLOSERS = {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in DISPLAYS}
DISPLAY_CLOSERS = {
    "$$": "$$",
    r"\[": r"\]",
    **{rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in PLAIN_DISPLAYS},
    **KEPT_CLOSERS,
}
CLOSERS = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}", **DISPLAY_CLOSERS}
# How the code of another environment opens and closes a display.
BARE_DISPLAYS = {
    rf"\{prefix}{name}": rf"\{edge}{{{name}}}"
    for name in DISPLAYS | PLAIN_DISPLAYS
    for prefix, edge in (("", "begin"), ("end", "end"))
}

# Any other environment is taken to be like a theorem, since authors name those as they please.
_LAYOUTS = _starred(
    "document center flushleft flushright quote quotation minipage columns column figure table "
    "tabular tabularx wrapfigure multicols subequations block alertblock small footnotesize "
    "scriptsize tiny large math onlyenv uncoverenv visibleenv overlayarea overprint samepage"
)
_NUMBERED_LISTS = _starred("enumerate compactenum inparaenum tasks")
_OTHER_LISTS = _starred("itemize compactitem description list")
_NO_BLOCKS = _LAYOUTS | DISPLAYS | PLAIN_DISPLAYS | NEVER_READ | UNREAD_DISPLAYS


def block_name(environment: str) -> str:
    """What the environment is for the nesting of blocks; nothing if it only lays out."""
    if environment in _NUMBERED_LISTS:
        return NUMBERED
    if environment in _OTHER_LISTS:
        return BULLETED
    return "" if environment in _NO_BLOCKS else environment


EXERCISE_LEVEL = 7
EXERCISES = _starred("exercise excercise ex exer example exmp problem prob question task homework")
SECTION_LEVELS = {
    r"\part": 0,
    r"\chapter": 1,
    r"\section": 2,
    r"\subsection": 3,
    r"\subsubsection": 4,
    r"\paragraph": 5,
    r"\subparagraph": 6,
}

RELATIONS = frozenset("=<>≤≥≠≈") | commands(
    "le leq leqslant ge geq geqslant ne neq approx equiv propto sim simeq cong in to iff implies "
    "Rightarrow Leftrightarrow Longrightarrow Longleftrightarrow"
)
OPERATORS = frozenset("+-*/−×") | commands("cdot times div pm mp")
# LaTeX refuses these outside mathematics.
MATHEMATICS_ONLY = commands(
    "frac dfrac tfrac binom sqrt sum prod int lim left partial nabla cdot times mathbf mathbb "
    "mathcal mathrm sin cos tan log ln exp alpha beta gamma theta lambda mu pi sigma"
)
# What LaTeX and amsmath define for use in formulas, and the short names that they keep for text.
STANDARD_COMMANDS = (
    MATHEMATICS_ONLY
    | {name for name in RELATIONS | OPERATORS if name[0] == "\\"} - commands("leqslant geqslant")
    | commands(
        "arccos arcsin arctan arg cosh cot coth csc deg det dim gcd hom inf ker lg liminf limsup "
        "max min Pr sec sinh sup tanh bmod pmod mod delta epsilon varepsilon zeta eta vartheta "
        "iota kappa nu xi varpi rho varrho varsigma tau upsilon phi varphi chi psi omega Gamma "
        "Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega aleph hbar imath jmath ell wp Re Im "
        "infty prime emptyset top bot angle triangle forall exists neg lnot coprod bigcup bigcap "
        "bigoplus bigotimes oint iint iiint ast star circ bullet cap cup vee wedge land lor "
        "setminus oplus ominus otimes odot dagger ll gg prec succ preceq succeq subset supset "
        "subseteq supseteq ni notin not mid parallel perp doteq gets leftarrow rightarrow mapsto "
        "Leftarrow leftrightarrow dots ldots cdots vdots ddots colon right middle big Big bigg "
        "Bigg langle rangle lfloor rfloor lceil rceil lbrace rbrace lbrack rbrack vert Vert lvert "
        "rvert lVert rVert backslash hat check breve acute grave tilde bar vec dot ddot widehat "
        "widetilde overline underline overbrace underbrace overrightarrow overset underset "
        "stackrel substack cfrac dbinom tbinom over choose boxed mathit mathsf mathtt mathnormal "
        "mathop boldsymbol pmb operatorname text textbf textit textrm emph mbox quad qquad "
        "phantom displaystyle limits label ref eqref tag nonumber notag intertext span matrix "
        "pmatrix cases a b c d i j k l o r t u v H L O P S AA aa AE ae OE oe ss"
    )
)
