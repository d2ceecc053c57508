"""The LaTeX that a handout's formulas may use.

Everything here works in each format and with the packages that the `.tex` loads. Nothing else
reaches TeX, which is what keeps a formula from reading files, writing them or defining commands.
"""


def _commands(names: str) -> tuple[str, ...]:
    return tuple("\\" + name for name in names.split())


LETTERS = _commands(
    """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda
    mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    """
)
# Commands that print one character. Where two print the same, the first is preferred.
SYMBOLS = LETTERS + _commands(
    """
    partial nabla infty ell hbar imath jmath aleph Re Im wp emptyset varnothing forall exists
    nexists neg lnot top bot intercal prime surd angle triangle square blacksquare checkmark
    spadesuit heartsuit diamondsuit clubsuit therefore because dagger ddagger backslash
    pm mp times div cdot ast star circ bullet odot oplus ominus otimes oslash cap cup sqcup
    setminus wedge vee land lor
    le leq ge geq leqq geqq leqslant geqslant ne neq ll gg approx sim simeq cong equiv propto
    doteq triangleq coloneqq eqqcolon lesssim gtrsim prec succ preceq succeq nleq ngeq
    in notin ni subset supset subseteq supseteq subsetneq perp parallel mid nmid models vdash
    to rightarrow gets leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow mapsto
    longrightarrow longleftarrow longleftrightarrow Longrightarrow Longleftarrow
    Longleftrightarrow longmapsto uparrow downarrow nearrow searrow
    sum prod coprod int iint iiint oint bigcup bigcap bigoplus bigotimes bigodot bigvee bigwedge
    langle rangle lfloor rfloor lceil rceil Vert vert lvert rvert lVert rVert lbrace rbrace
    lbrack rbrack cdots vdots ddots colon
    """
)
BARE = _commands(
    """
    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh bmod iff implies impliedby
    ldots dots quad qquad enspace thinspace
    """
) + tuple("\\" + sign for sign in ",:;! {}|%#&_$")
ONE_ARGUMENT = _commands(
    """
    mathrm mathbf mathit mathsf mathtt mathcal mathbb mathfrak boldsymbol operatorname
    text textbf textit texttt mathop mathbin mathrel mathord
    hat widehat tilde widetilde bar vec dot ddot check breve acute grave mathring
    overline underline overrightarrow overleftarrow overbrace underbrace
    sqrt boxed phantom pmod xrightarrow xleftarrow substack
    """
)
TWO_ARGUMENTS = _commands("frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel")
SIZES = tuple(
    size + side for size in _commands("big Big bigg Bigg") for side in ("", "l", "r", "m")
)
# These reach to the end of their group, so a line that holds one cannot be cut into pieces.
SWITCHES = _commands("over choose color bf rm it cal textstyle scriptstyle")
STRUCTURE = _commands(
    "left middle right begin end hline limits nolimits not displaystyle textcolor hspace \\"
)
COMMANDS = frozenset(SYMBOLS + BARE + ONE_ARGUMENT + TWO_ARGUMENTS + SIZES + SWITCHES + STRUCTURE)

ENVIRONMENTS = frozenset(
    {"aligned", "gathered", "array", "subarray", "cases", "dcases", "rcases"}
    | {prefix + "matrix" for prefix in ("", "p", "b", "B", "v", "V")}
)

# Spellings from MathJax, KaTeX and other packages, in terms of the commands above.
SYNONYMS = {
    r"\lt": "<",
    r"\gt": ">",
    r"\bm": r"\boldsymbol",
    r"\pmb": r"\boldsymbol",
    r"\mbox": r"\text",
    r"\textrm": r"\text",
    r"\textnormal": r"\text",
    r"\dotsc": r"\ldots",
    r"\dotsb": r"\cdots",
    r"\argmax": r"\operatorname*{arg\,max}",
    r"\argmin": r"\operatorname*{arg\,min}",
    "\\\n": "\\ ",
    **{"\\" + letter: rf"\mathbb{{{letter}}}" for letter in "NZQRC"},
}
