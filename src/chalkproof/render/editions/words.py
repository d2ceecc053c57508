"""The fixed words of the editions in Japanese, by their English."""

from chalkproof.render.page import Inlines, Text
from chalkproof.render.words import phrase

JAPANESE_WORDS = {
    "{title}: worksheet": "{title}：演習",
    "{title}: answers": "{title}：解答",
    "{title}: quiz {seed}": "{title}：小テスト {seed}",
    "{title}: answers to quiz {seed}": "{title}：解答 {seed}",
    "{title}: review": "{title}：検証結果",
    "Assumptions": "仮定",
    # The worksheet.
    "Fill in each blank line. The hint beside it says how it follows from the line before.": (
        "空欄の行を埋めてください。横のヒントは、前の行からの導き方を示しています。"
    ),
    "The lines that were left blank are those with a reason beside them. Chalkproof proved each "
    "one; another line may be just as good.": (
        "横に理由の付いた行が、空欄にした行です。どれも Chalkproof が証明済みですが、"
        "ほかの書き方が正解になることもあります。"
    ),
    # The quiz.
    "One line of formula {numbers} has a slip.": "式 {numbers} には、誤りのある行が 1 つあります。",
    "In each of formulas {numbers}, one line has a slip.": (
        "式 {numbers} には、誤りのある行が 1 つずつあります。"
    ),
    "Find the line, give values at which it fails, and correct it.": (
        "その行を見つけ、成り立たない値の例を挙げて、正しく直してください。"
    ),
    "A sign is wrong.": "符号が違います。",
    "A number is wrong.": "数が違います。",
    "One symbol stands for another.": "記号を取り違えています。",
    "A factor is missing.": "因子が抜けています。",
    "A term is missing.": "項が抜けています。",
    "An exponent is missing.": "指数が抜けています。",
    "A fraction is upside down.": "分子と分母が逆です。",
    "One function stands for another.": "関数を取り違えています。",
    # The review.
    "Errors: {errors}. Warnings: {warnings}.": "エラーは {errors} 件、警告は {warnings} 件です。",
    "The errors are in {places}.": "エラーの場所：{places}",
    "Verdict": "判定",
    "Steps": "ステップ数",
    "proved": "証明済み",
    "a definition or a premise": "定義または前提",
    "wrong": "誤り",
    "wrong on purpose": "意図的な誤り",
    "Line {line}": "{line} 行目",
    "Cell {cell}, line {line}": "セル {cell} の {line} 行目",
    "Step {step}: ": "{step} 段目：",
    "Error: ": "エラー：",
    "Warning: ": "警告：",
    "write {new} for {old}.": "{old} を {new} に直します。",
    "remove {old}.": "{old} を削除します。",
    "insert {new} at column {column}.": "{column} 文字目に {new} を挿入します。",
    "This directive would settle it: ": "次の指示を加えると判定できます：",
    "This formula cannot be typeset, so here is its source.": (
        "この式は組版できないため、原稿のまま示します。"
    ),
    "the two sides are not equal": "両辺が等しくありません",
    "the two sides are never both defined": "両辺が同時に定義されることがありません",
    "this line does not follow from the one before": "前の行からは導けません",
    "this does not follow from the relation before it": "前の関係式からは導けません",
    "this relation does not hold": "この関係は成り立ちません",
}


def say(english: str, language: str, **slots: Inlines | str | int) -> Inlines:
    """Like `phrase`, whose words it also knows."""
    filled = {
        name: value if isinstance(value, tuple) else (Text(str(value)),)
        for name, value in slots.items()
    }
    own = JAPANESE_WORDS.get(english, english) if language == "ja" else english
    return phrase(own, language, **filled)
