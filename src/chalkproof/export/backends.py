"""The libraries that a module can be written for. The compiler speaks NumPy; these translate."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Library: TypeAlias = Literal["numpy", "torch", "jax"]


@dataclass(frozen=True)
class Backend:
    prefix: str  # in the place of `np`
    imports: str
    aliases: str  # of the types `Array` and `ArrayLike`
    runtime: tuple[str, ...]  # the files of `runtime/` that its helpers come from
    spellings: Mapping[str, str] = field(default_factory=dict)  # where the prefix is not enough

    @property
    def has_tensors(self) -> bool:
        """Then even one number is an array, with a device, and the library arranges the loops."""
        return "for_tensors" in self.runtime

    def spelt(self, text: str) -> str:
        """A template of the compiler, or a helper, in this library's words."""
        return self.spellings.get(text) or re.sub(r"\bnp\.", self.prefix + ".", text)


# `like` knows the type and the device of the arguments.
_FOR_TENSORS = {
    "np.arange({}, {})": "like.arange({}, {})",
    "np.eye({}, dtype=dtype)": "like.eye({})",
    "np.full({}, {}, dtype)": "like.full({}, {})",
    "np.equal({}, {}).astype(dtype)": "like.array({} == {})",
    "_each(math.gamma, {})": "_gamma({})",
    "_each(math.lgamma, {})": "_lgamma({})",
    "_each(math.erf, {})": "_erf({})",
}

BACKENDS: Mapping[str, Backend] = {
    "numpy": Backend(
        "np",
        "import numpy as np\nfrom numpy.typing import ArrayLike, NDArray",
        "Array = NDArray[Any]",
        ("shared", "for_numpy"),
    ),
    "torch": Backend(
        "torch",
        "import torch",
        "Array = torch.Tensor\nArrayLike = Any  # a tensor, or what `torch.as_tensor` takes",
        ("shared", "for_tensors", "for_torch"),
        {
            **_FOR_TENSORS,
            "{}.transpose{}": "{}.permute{}",
            "{}.max(axis={})": "{}.amax(axis={})",
            "{}.min(axis={})": "{}.amin(axis={})",
            "{}.copy()": "{}.clone()",
        },
    ),
    "jax": Backend(
        "jnp",
        "import jax\nimport jax.numpy as jnp",
        "Array = jax.Array\nArrayLike = jax.typing.ArrayLike",
        ("shared", "for_tensors", "for_jax"),
        {**_FOR_TENSORS, "{}[{}]": '{}.at[{}].get(mode="fill")'},
    ),
}
