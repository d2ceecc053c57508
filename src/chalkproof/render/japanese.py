"""Every fixed word of a handout in Japanese, by its English."""

from chalkproof.derive.wording import RULES

JAPANESE_WORDS = {
    # The page.
    " ": "",
    ", ": "、",
    "; ": "、",
    "tested, not proved": "数値のみ確認（未証明）",
    "needs a further assumption": "追加の仮定が必要",
    "not checked": "未確認",
    "find the slip": "誤りを探そう",
    "The slips, as Chalkproof found them": "Chalkproof が見つけた誤り",
    "Formula ({number}).": "式 ({number})：",
    "Formula ({number}), step {step}.": "式 ({number}) の {step} 段目：",
    "At {values}, the left side is {left} and the right side is {right}.": (
        "{values} のとき、左辺は {left}、右辺は {right} になります。"
    ),
    "The left side is {left} and the right side is {right}.": (
        "左辺は {left}、右辺は {right} になります。"
    ),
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
    "In force for": "適用される式",
    "Proved symbolically, and confirmed by evaluation.": "記号的に証明し、数値でも確かめました。",
    "No assumption is in force for it.": "適用される仮定はありません。",
    "Assumptions in force:": "仮定：",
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
    " is not random": " は確率変数でない",
    # Why a step is given.
    "a definition": "定義",
    "a new definition": "再定義",
    "a premise": "前提",
    "a condition": "条件",
    "a demand": "要請",
    "an update rule": "更新式",
    "a range of values": "値の範囲",
    "a special case": "特別な場合",
    "a derivative set to zero": "微分を 0 とおく",
    "it says what an undefined expression stands for": "未定義の式の意味を定める",
    # Methods of proof.
    "by definition": "定義より",
    "arithmetic": "数値の計算",
    "arithmetic to the digits shown": "表示の桁までの計算",
    "algebra": "式変形",
    "differentiation": "微分",
    "integration": "積分",
    "integration by parts": "部分積分",
    "integration by substitution": "置換積分",
    "limits": "極限",
    "infinite series": "無限級数",
    "rules of logarithms": "対数の性質",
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
