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
    "Find the line, say what went wrong, and correct it.": (
        "その行を見つけ、どう間違えたのかを述べて、正しく直してください。"
    ),
    # The same from LaTeX.
    "Fill in each blank line. The hint under it says how it follows from the line before.": (
        "空欄の行を埋めてください。下のヒントは、前の行からの導き方を示しています。"
    ),
    "The lines that were left blank are in blue. Chalkproof proved each one; another line may be "
    "just as good.": (
        "青字の行が、空欄にした行です。どれも Chalkproof が証明済みですが、"
        "ほかの書き方が正解になることもあります。"
    ),
    "Each formula that is headed as a question has a slip in one line.": (
        "「問」の付いた式には、誤りのある行が 1 つずつあります。"
    ),
    "The slip of each question is in red, and is explained below it.": (
        "各問の誤りを赤で示し、その下で説明します。"
    ),
    "Question {number}.": "問 {number}",
    "Find the slip.": "　誤りを探してください。",
    "Assume {premises}.": "{premises} とします。",
    "Worksheet.": "演習　",
    "Answers.": "解答　",
    "Quiz {seed}.": "小テスト {seed}　",
    "Answers to quiz {seed}.": "小テスト {seed} の解答　",
    # The kinds of slip.
    "The minus before {x} changes the sign of every term in it.": (
        "{x} の前のマイナスは、中のすべての項の符号を変えます。"
    ),
    "The factor {y} multiplies every term of {x}.": "因数 {y} は {x} のすべての項に掛かります。",
    "The term {x} must change its sign when it moves to the other side.": (
        "{x} を移項すると、符号が変わります。"
    ),
    "The square of a sum is not the sum of the squares: {x} is missing.": (
        "和の 2 乗は 2 乗の和ではありません。{x} の項が抜けています。"
    ),
    "The square {x} has its cross term twice.": "{x} を展開すると、交差項は 2 倍になります。",
    "The chain rule needs the inner derivative, that of {x}.": (
        "合成関数の微分では、内側の {x} の微分を掛けます。"
    ),
    "Differentiating {x} lowers its exponent by one.": "{x} を微分すると、指数が 1 つ下がります。",
    "The derivative of the cosine is minus the sine.": "コサインの微分は、マイナスのサインです。",
    "Integration by parts subtracts the new integral.": "部分積分では、新しい積分を引きます。",
    "The logarithm of a sum is not the sum of the logarithms: keep {x}.": (
        "和の対数は対数の和ではありません。{x} は分けられません。"
    ),
    "The logarithm of a product is a sum, not a product.": "積の対数は、積ではなく和になります。",
    "The logarithm of a quotient is a difference: subtract {x}.": (
        "商の対数は差になるので、{x} は引きます。"
    ),
    "Transposing or inverting a product reverses its order.": (
        "積の転置や逆行列では、順序が逆になります。"
    ),
    "Multiplying or dividing by a negative reverses an inequality.": (
        "負の数を掛けたり負の数で割ったりすると、不等号の向きが変わります。"
    ),
    "The inequality points the wrong way.": "不等号の向きが逆です。",
    "The condition is the wrong way round: {x} is not {y}.": (
        "条件が逆です。{x} は {y} とは違います。"
    ),
    "Matrices do not commute: {x} and {y} have changed places.": (
        "行列の積は交換できません。{x} と {y} の順序が逆です。"
    ),
    "The transpose of {x} is lost.": "{x} の転置が抜けています。",
    "The inverse of {x} is lost.": "{x} の −1 乗が抜けています。",
    "The exponent of {x} is off by one.": "{x} の指数が 1 ずれています。",
    "The index is wrong: {x} stands for {y}.": "添字が違います。{x} ではなく {y} です。",
    "The term {x} has lost its minus sign.": "{x} の項のマイナスが抜けています。",
    "Two minus signs make a plus, so {x} is added.": (
        "マイナスが 2 つでプラスになるので、{x} は足します。"
    ),
    "The factor {x} is forgotten.": "係数 {x} を忘れています。",
    "The factor {x} has been dropped.": "因数 {x} が抜けています。",
    "The term {x} has been dropped.": "{x} の項が抜けています。",
    "The fraction {x} has been turned upside down.": "{x} の分子と分母が逆になっています。",
    "One function is taken for another: {x} stands for {y}.": (
        "関数を取り違えています。{x} ではなく {y} です。"
    ),
    "The arithmetic is wrong: it gives {y}, not {x}.": "計算が違います。{x} ではなく {y} です。",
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
    "sign of the difference": "差の符号",
    "known bounds": "既知の不等式",
    "tangent bound": "接線による評価",
    "sum of squares": "平方の和",
    "term by term": "項ごとの比較",
    "Jensen's inequality": "イェンセンの不等式",
    "Cauchy–Schwarz": "コーシー・シュワルツの不等式",
    "monotonicity": "単調性",
    **RULES,
}
