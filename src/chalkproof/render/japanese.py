"""Every fixed word of a handout in Japanese, by its English."""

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
    "Formula ({number}).": "式 ({number})",
    "Formula ({number}), step {step}.": "式 ({number}) の {step} 段目",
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
}
