"""Every word that a derivation prints, in each language."""

from typing import Literal, TypeAlias

Language: TypeAlias = Literal["en", "ja"]

# The name of each rule, which is what a `Line` carries, and its Japanese.
RULES: dict[str, str] = {
    "definition": "定義",
    "substitute": "代入",
    "write out in entries": "成分で書く",
    "collect the entries": "成分をまとめる",
    "logarithm of a product": "積の対数",
    "logarithm of a quotient": "商の対数",
    "logarithm of a power": "べきの対数",
    "logarithm of an exponential": "指数関数の対数",
    "laws of logarithms": "対数の性質",
    "differentiate": "微分する",
    "linearity": "微分の線形性",
    "sum rule": "和の微分",
    "constant factor": "定数倍の微分",
    "only one term varies": "変数を含む項だけが残る",
    "derivative of a constant": "定数の微分",
    "derivative of the variable": "変数自身の微分",
    "product rule": "積の微分",
    "quotient rule": "商の微分",
    "power rule": "べきの微分",
    "chain rule": "連鎖律",
    "case by case": "場合分け",
    "derivative of the logarithm": "対数関数の微分",
    "derivative of the exponential": "指数関数の微分",
    "derivative of the sigmoid": "シグモイド関数の微分",
    "derivative of a standard function": "基本的な関数の微分",
    "derivative of a linear form": "一次形式の微分",
    "derivative of a quadratic form": "二次形式の微分",
    "derivative of a norm": "ノルムの微分",
    "derivative of a trace": "トレースの微分",
    "derivative of a determinant": "行列式の微分",
    "derivative of an inverse": "逆行列の微分",
    "matrix calculus": "行列の微分",
    "common denominator": "通分",
    "cancel": "約分",
    "multiply out": "展開",
    "collect terms": "同類項をまとめる",
    "factorise": "因数分解",
    "regroup": "まとめ直す",
    "split the sum": "和を分ける",
    "sum of a constant": "定数の和",
    "take out a constant factor": "定数を和の外に出す",
    "Kronecker delta": "クロネッカーのデルタ",
    "deviations from the mean": "偏差の和は 0",
    "symmetry": "対称性",
    "assumption": "仮定",
    "simplify": "整理",
    "independence": "独立性",
    "normal density": "正規分布の密度",
    "derivative of a mixture": "混合分布の対数の微分",
    "derivative of a density": "密度の微分",
    "shares sum to 1": "割合の和は 1",
    "exchange the sums": "和の順序を交換",
    "set to zero": "0 とおく",
    "clear denominators": "分母を払う",
    "multiply on both sides": "左右から掛ける",
    "multiply by the inverse": "逆行列を掛ける",
    "invert": "逆行列をとる",
    "divide": "両辺を割る",
    "square": "両辺を 2 乗する",
    "take the positive root": "正の平方根をとる",
    "take logarithms": "対数をとる",
    "take exponentials": "指数をとる",
    "constraint": "制約条件",
}

LEADS: dict[str, dict[Language, str]] = {
    "write out": {
        "en": "Write ${0}$ out from the definitions.",
        "ja": "定義から ${0}$ を書き下す。",
    },
    "differentiate": {
        "en": "Differentiate ${0}$ with respect to ${1}$.",
        "ja": "${0}$ を ${1}$ で微分する。",
    },
    "differentiate again": {
        "en": "Differentiate the result once more, with respect to ${0}$.",
        "ja": "この結果をさらに ${0}$ で微分する。",
    },
    "chain": {
        "en": "${0}$ depends on ${1}$ through {2}, so use the chain rule.",
        "ja": "${0}$ は {2} を通して ${1}$ に依存するので、連鎖律を使う。",
    },
    "change variable": {
        "en": "By the chain rule, divide by the derivative of ${0}$.",
        "ja": "連鎖律により、${0}$ の微分で割る。",
    },
    "layer": {
        "en": "Carry it back through the activation of ${0}$, and call the result ${1}$.",
        "ja": "これを ${0}$ の活性化関数の手前まで戻し、${1}$ と書く。",
    },
    "combine": {
        "en": "Put the pieces together to get ${0}$.",
        "ja": "以上の結果を代入して ${0}$ を求める。",
    },
    "gather": {
        "en": "These are the entries of the gradient with respect to ${0}$.",
        "ja": "これらが ${0}$ についての勾配の成分である。",
    },
    "pass back": {
        "en": "Pass the gradient back from {0} to ${1}$.",
        "ja": "勾配を {0} から ${1}$ へ戻す。",
    },
    "share": {
        "en": "Give a name to the share that one component has in the mixture.",
        "ja": "混合分布のなかで各成分が占める割合に名前をつける。",
    },
    "stationary": {
        "en": "Set the gradient to zero, and call the solution ${0}$. It is a stationary point of"
        " ${1}$; to show that it is the optimum would take a further argument.",
        "ja": "勾配を 0 とおき、その解を ${0}$ と書く。これは ${1}$ の停留点である。"
        "最適であることを示すには別の議論が要る。",
    },
    "constrained": {
        "en": "Set the gradient to zero. Call the solution ${0}$, and its multiplier ${2}$. They"
        " are a stationary point of ${1}$; to show that it is the optimum would take a further"
        " argument.",
        "ja": "勾配を 0 とおき、その解を ${0}$、乗数を ${2}$ と書く。これは ${1}$ の停留点である。"
        "最適であることを示すには別の議論が要る。",
    },
    "update": {
        "en": "Leave {2} as it stands, set this to zero, and call the solution ${0}$. That is an"
        " update: ${1}$ is stationary where it leaves ${x}$ unchanged.",
        "ja": "{2} は現在の値のままにして、この式を 0 とおき、その解を ${0}$ と書く。"
        "これは更新式であり、更新しても ${x}$ が変わらない点で ${1}$ は停留する。",
    },
    "multiplier": {
        "en": "The constraint settles the multiplier ${0}$.",
        "ja": "制約条件から乗数 ${0}$ が定まる。",
    },
    "put back": {
        "en": "Put that back into ${0}$.",
        "ja": "これを ${0}$ に代入する。",
    },
    "likelihood": {
        "en": "Take the {0} to be independent. Their likelihood is then a product.",
        "ja": "{0} は互いに独立であるとする。このとき尤度は積になる。",
    },
    "sequence": {
        "en": "Each {0} is drawn given the earlier ones, so their likelihood is a product.",
        "ja": "各 {0} はそれ以前の値が与えられたもとで生成されるので、尤度は積になる。",
    },
    "loss": {
        "en": "The loss ${0}$ is its negative logarithm.",
        "ja": "その負の対数を損失 ${0}$ とする。",
    },
    "log-likelihood": {
        "en": "Its logarithm is the log-likelihood ${0}$.",
        "ja": "その対数が対数尤度 ${0}$ である。",
    },
    "one-hot": {
        "en": "Each ${0}$ has a 1 for its class, and 0 for the others.",
        "ja": "${0}$ は、そのクラスの成分が 1 で、ほかは 0 のベクトルである。",
    },
    "trials": {
        "en": "Each ${0}$ counts the trials up to the first success, that one included.",
        "ja": "${0}$ は最初の成功までの試行回数 (成功を含む) である。",
    },
    "failures": {
        "en": "Each ${0}$ counts the failures before the first success.",
        "ja": "${0}$ は最初の成功までの失敗の回数である。",
    },
    "scale": {
        "en": "The law of ${0}$ has the scale ${1}$.",
        "ja": "${0}$ の分布の尺度は ${1}$ である。",
    },
    "deviation": {
        "en": "The law of ${0}$ has the standard deviation ${1}$.",
        "ja": "${0}$ の分布の標準偏差は ${1}$ である。",
    },
    "precision": {
        "en": "The law of ${0}$ has the precision ${1}$.",
        "ja": "${0}$ の分布の精度は ${1}$ である。",
    },
    "rate": {
        "en": "The law of ${0}$ has the rate ${1}$.",
        "ja": "${0}$ の分布のレートは ${1}$ である。",
    },
    "variance": {
        "en": "The law of ${0}$ has the variance ${1}$.",
        "ja": "${0}$ の分布の分散は ${1}$ である。",
    },
    "name": {
        "en": "Call it ${0}$.",
        "ja": "これを ${0}$ と書く。",
    },
}

AND: dict[Language, str] = {"en": " and ", "ja": " と "}


def rule_name(rule: str, language: Language) -> str:
    return RULES[rule] if language == "ja" else rule
