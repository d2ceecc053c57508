"""What LaTeX's standard names stand for."""


def _starred(names: str) -> frozenset[str]:
    return frozenset(name + star for name in names.split() for star in ("", "*"))


# These set out rows or numbers, so a formula keeps its `\begin` and `\end`.
DISPLAYS = _starred(
    "equation align alignat xalignat xxalignat flalign gather multline eqnarray IEEEeqnarray empheq"
)
# These are no more than delimiters.
PLAIN_DISPLAYS = _starred("displaymath dmath")
NEVER_READ = _starred(
    "verbatim Verbatim BVerbatim semiverbatim alltt lstlisting minted comment filecontents "
    "tikzpicture tikzcd pgfpicture picture pspicture circuitikz"
)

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
