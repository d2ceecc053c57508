"""Every fixed word of a page in Japanese, by its English."""

from chalkproof.derive.wording import RULES

JAPANESE_WORDS = {
    # The page.
    " ": "",
    ", ": "、",
    "; ": "、",
    ": ": "：",
    ".": "。",
    "tested, not proved": "数値のみ確認（未証明）",
    "needs a further assumption": "追加の仮定が必要",
    "not checked": "未確認",
    "find the slip": "誤りを探そう",
    "find the slip, here or below": "この行以降に誤りあり",
    "The slips, as Chalkproof found them": "Chalkproof が見つけた誤り",
    "Formula ({number}).": "式 ({number})：",
    "Formula ({number}), step {step}.": "式 ({number}) の {step} 段目：",
    "At {values}, the left side is {left} and the right side is {right}.": (
        "{values} のとき、左辺は {left}、右辺は {right} になります。"
    ),
    "The left side is {left} and the right side is {right}.": (
        "左辺は {left}、右辺は {right} になります。"
    ),
    "One way to mend it:": "直し方の一例です。",
    "It should read:": "正しくは次のとおりです。",
    "What was proved": "証明されたこと",
    "Chalkproof found no step to prove.": "証明すべきステップはありませんでした。",
    "Chalkproof proved every step: {proved} in all.": (
        "Chalkproof は {proved} 個のステップをすべて証明しました。"
    ),
    "Steps that Chalkproof proved: {proved} of {claims}.": (
        "Chalkproof は {claims} 個のステップのうち {proved} 個を証明しました。"
    ),
    "A step marked {tick} was shown symbolically, for all values and sizes at which its "
    "sides are defined, and confirmed by evaluation.": (
        "{tick} の付いたステップは、両辺が定義されるすべての値とサイズについて"
        "記号的に示し、数値でも確かめてあります。"
    ),
    "The assumptions are listed below.": "そのときの仮定は下の表のとおりです。",
    "Definitions and premises, marked {given}, claim nothing.": (
        "{given} の付いた式は定義や前提で、証明の対象ではありません。"
    ),
    "Formulas with a deliberate slip, marked {query}, are not counted.": (
        "{query} の付いた式にはわざと誤りを入れてあり、数に含めていません。"
    ),
    "These steps stand in the running text:": "本文中のステップは次のとおりです。",
    "These steps are not proved:": "次のステップは証明されていません。",
    "Assumption": "仮定",
    "Used in": "使われる式",
    "Proved symbolically, and confirmed by evaluation.": "記号的に証明し、数値でも確かめました。",
    "No assumption is in force for it.": "適用される仮定はありません。",
    "Assumptions in force:": "仮定：",
    "{most} and {last}": "{most} と {last}",
    "{curves} against {variable}.": "{curves} のグラフ（横軸は {variable}）",
    "{curves} against {variable}, with {fixed}.": "{curves} のグラフ（横軸は {variable}、{fixed}）",
    **{
        f" {verb}{english}": f" は{japanese}"
        for verb in ("is ", "are ", "")
        for english, japanese in {
            "symmetric": "対称",
            "orthogonal": "直交行列",
            "invertible": "正則",
            "positive definite": "正定値",
            "symmetric positive definite": "正定値対称",
            "positive semidefinite": "半正定値",
        }.items()
    },
    # The titles of the editions.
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
    "Formulas with an error: {places}.": "エラーのある式：{places}",
    "Verdict": "判定",
    "Steps": "ステップ数",
    "proved": "証明済み",
    "a definition or a premise": "定義または前提",
    "wrong": "誤り",
    "wrong on purpose": "意図的な誤り",
    "Line {line}": "{line} 行目",
    "Cell {cell}, line {line}": "セル {cell} の {line} 行目",
    "Step {steps}: ": "{steps} 段目：",
    "Steps {steps}: ": "{steps} 段目：",
    "Error: ": "エラー：",
    "Warning: ": "警告：",
    "write {line}": "{line} に直します。",
    "This directive would settle it: ": "次の指示を加えると判定できます：",
    "This formula cannot be typeset, so here is its source.": (
        "この式は組版できないため、原稿のまま示します。"
    ),
    # Methods of proof.
    "the same expression": "同じ式",
    "by definition": "定義より",
    "arithmetic": "数値の計算",
    "real and imaginary parts": "実部と虚部の計算",
    "arithmetic to the digits shown": "表示の桁までの計算",
    "algebra": "式変形",
    "differentiation": "微分",
    "integration": "積分",
    "integration by parts": "部分積分",
    "integration by substitution": "置換積分",
    "limits": "極限",
    "infinite series": "無限級数",
    "rules of logarithms": "対数の性質",
    "probability calculus": "確率の計算",
    "rules of sums": "和の性質",
    "rules of products": "積の性質",
    "matrix algebra": "行列の計算",
    "trigonometry": "三角関数の性質",
    "rules of exponents": "指数法則",
    "by assumption": "仮定より",
    "cases": "場合分け",
    "induction": "数学的帰納法",
    "interval arithmetic": "区間演算",
    "signs": "符号の判定",
    "known bounds": "既知の不等式",
    "tangent bound": "接線による評価",
    "sum of squares": "平方の和",
    "term by term": "項ごとの比較",
    "Jensen's inequality": "イェンセンの不等式",
    "Cauchy–Schwarz": "コーシー・シュワルツの不等式",
    "monotonicity": "単調性",
    **RULES,
}
