import pickle

from chalkproof.terms import tree as t
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import free_names, substitute

k, n = t.Ref("k", domain="integer"), t.Ref("n", domain="size")
u = t.Ref("u")


def test_equal_terms_are_one_object_even_after_pickling():
    term = t.Add((u, t.Ref("u", (), t.SCALAR, domain="real")))
    assert pickle.loads(pickle.dumps(term)) is t.Add((u, u))


def test_a_binder_hides_its_variable_but_not_in_its_limits():
    assert free_names(t.Reduce("sum", k, t.ONE, n, t.Mul((k, u)))) == {"n", "u"}
    assert free_names(t.Reduce("sum", k, t.ONE, k, u)) == {"k", "u"}


def test_substitution_renames_a_binder_that_would_capture():
    total = substitute(t.Reduce("sum", k, t.ONE, n, t.Mul((k, u))), {"u": k})
    assert total.index != k
    assert total.body == t.Mul((total.index, k))


def test_substitution_reaches_the_sizes_in_shapes():
    vector = t.Ref("x", shape=(n, t.ONE))
    assert shape_of(substitute(vector, {"n": t.TWO})) == (t.TWO, t.ONE)
