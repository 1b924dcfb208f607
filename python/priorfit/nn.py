"""TabM's kit for custom networks. A layer is a piece of text, and a network a list of them.

>>> layers = [nn.ensemble_view(8), nn.linear_batch_ensemble(64), nn.relu(), nn.dropout(0.1)]
>>> model = priorfit.Classifier(model="tabm", params={"layers": layers}).fit(X, y)

The fit puts the embeddings before the layers, and a head after them.
"""

from collections.abc import Sequence
from typing import Literal

from . import _core

Init = Literal["ones", "normal", "random-signs"]


def _layer(*words: object, bias: bool | None = None) -> str:
    last = [] if bias is None else ["bias" if bias else "no-bias"]
    return _core.check_layers(":".join(map(str, [*words, *last])))


def ensemble_view(members: int) -> str:
    """Hands its input to each member. Layers before it run once for all of them."""
    return _layer("ensemble_view", members)


def elementwise_affine(scale: Init, *, bias: bool = False) -> str:
    """w * x + b, with b starting at zero. After the view, each member has its own."""
    return _layer("elementwise_affine", scale, bias=bias)


def linear(width: int, *, bias: bool = True) -> str:
    """W x + b, shared by all members."""
    return _layer("linear", width, bias=bias)


def linear_ensemble(width: int, *, bias: bool = True) -> str:
    """Each member has its own W and b."""
    return _layer("linear_ensemble", width, bias=bias)


def linear_batch_ensemble(
    width: int,
    input_scale: Init = "random-signs",
    output_scale: Init = "random-signs",
    *,
    bias: bool = True,
) -> str:
    """s * W (r * x) + b: W is shared, and each member has its own r, s and b."""
    return _layer("linear_batch_ensemble", width, input_scale, output_scale, bias=bias)


def batch_norm() -> str:
    """It must come before the view."""
    return _layer("batch_norm")


def batch_norm_ensemble() -> str:
    """Each member has its own statistics, scale and shift."""
    return _layer("batch_norm_ensemble")


def layer_norm() -> str:
    return _layer("layer_norm")


def layer_norm_ensemble() -> str:
    """Each member has its own scale and shift."""
    return _layer("layer_norm_ensemble")


def relu() -> str:
    return _layer("relu")


def silu() -> str:
    return _layer("silu")


def dropout(rate: float) -> str:
    return _layer("dropout", rate)


def mlp_backbone(**params: float | str) -> list[str]:
    """The layers of the `mlp` family with these hyperparameters, such as `blocks` and `width`."""
    return _core.mlp_backbone({name: str(value) for name, value in params.items()}).split()


def tabm_backbone(**params: float | str) -> list[str]:
    """The same for the `tabm` family, which also takes `variant` and `members`."""
    return _core.tabm_backbone({name: str(value) for name, value in params.items()}).split()


def ensemble_linear_layers(
    layers: Sequence[str], *, include: Sequence[int] = (), exclude: Sequence[int] = ()
) -> list[str]:
    """Swaps `linear` for `linear_ensemble`: at the positions in `include`, or all but `exclude`."""
    return _core.ensemble_linear_layers(" ".join(layers), include, exclude).split()


def batch_ensemble_linear_layers(
    layers: Sequence[str],
    input_scale: Init = "random-signs",
    output_scale: Init = "random-signs",
    *,
    include: Sequence[int] = (),
    exclude: Sequence[int] = (),
) -> list[str]:
    """Swaps `linear` for `linear_batch_ensemble`."""
    text = " ".join(layers)
    return _core.batch_ensemble_linear_layers(
        text, include, exclude, input_scale, output_scale
    ).split()


def ensemble_batch_norm_layers(
    layers: Sequence[str], *, include: Sequence[int] = (), exclude: Sequence[int] = ()
) -> list[str]:
    """Swaps `batch_norm` for `batch_norm_ensemble`."""
    return _core.ensemble_batch_norm_layers(" ".join(layers), include, exclude).split()


def ensemble_layer_norm_layers(
    layers: Sequence[str], *, include: Sequence[int] = (), exclude: Sequence[int] = ()
) -> list[str]:
    """Swaps `layer_norm` for `layer_norm_ensemble`."""
    return _core.ensemble_layer_norm_layers(" ".join(layers), include, exclude).split()
