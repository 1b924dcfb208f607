"""Forward passes and optimiser steps against PyTorch, from the same weights."""

import json
import math

import pytest
import torch
from program import BUILD, output_of
from torch.nn import functional

ROLES = "matrix bias input_scale output_scale shift statistics".split()  # noqa: SIM905
ROLES += "frequencies phases table slopes intercepts bins levels".split()  # noqa: SIM905
ROWS = 100
STEPS = 6
DEFAULTS = {"bfloat16": False, "max_one_hot": 10, "learning_rate": 0.01, "weight_decay": 0.5}
SMALL = {"members": 3, "width": 20, "dropout": 0}


def unpack(probe, values):
    shapes = [slot["shape"] for slot in probe["slots"]]
    parts = torch.tensor(values).split([math.prod(shape) for shape in shapes])
    return {
        (slot["layer"], ROLES[slot["role"]]): part.reshape(slot["shape"]).clone()
        for slot, part in zip(probe["slots"], parts, strict=True)
    }


def piecewise_encoding(x, bins):
    starts, inverse_widths = bins[:, 0], bins[:, 1]
    used = inverse_widths > 0
    position = torch.arange(bins.shape[2])
    shares = torch.where(used, (x - starts) * inverse_widths, 0)
    shares = torch.where(position == 0, shares, shares.clamp(min=0))
    return torch.where(position == used.sum(1, keepdim=True) - 1, shares, shares.clamp(max=1))


def embed_numbers(x, weights, params):
    kind = params.get("embedding", "none")
    part = {role: tensor for (layer, role), tensor in weights.items() if layer is None}
    vector = {role: tensor[:, 0] for role, tensor in part.items()}
    x = x[..., None]
    if kind == "none":
        return x
    if kind == "linear":
        return (vector["slopes"] * x + vector["intercepts"]).relu()
    if kind == "cosine":
        waves = torch.cos(2 * math.pi * (vector["frequencies"] * x + vector["phases"]))
        return vector["slopes"] * torch.cat([x, waves[..., 1:]], -1) + vector["intercepts"]
    if kind == "periodic":
        angles = 2 * math.pi * vector["frequencies"] * x
        waves = torch.cat([angles.cos(), angles.sin()], -1)[..., None]
        matrices = part["table"].flatten(1).unflatten(1, (-1, waves.shape[2]))
        return ((matrices @ waves)[..., 0] + vector["intercepts"]).relu()
    activation = torch.relu if params.get("embedding_relu") else torch.clone
    summed = torch.einsum("bft,ftd->bfd", piecewise_encoding(x, part["bins"]), part["table"])
    if kind == "piecewise-a":
        return activation(summed + vector["intercepts"])
    return activation(summed) + vector["slopes"] * x + vector["intercepts"]


def embed(probe, weights, params):
    inputs = torch.tensor(probe["inputs"]).reshape(ROWS, -1)
    numbers, flags, codes = inputs.split([probe["numbers"], probe["flags"], 2], 1)
    small, large = codes.long().T
    parts = [embed_numbers(numbers, weights, params).flatten(1), flags]
    parts += [functional.one_hot(small, probe["levels"][0]), weights[None, "levels"][0, large]]
    return torch.cat(parts, 1)


def forward(probe, weights, params, training):
    """Scores shaped (members, rows, outputs)."""
    x = embed(probe, weights, params)[None]
    for position, layer in enumerate(probe["layers"].split()):
        name, *arguments = layer.split(":")
        own = {role: tensor for (owner, role), tensor in weights.items() if owner == position}
        x = x * own.get("input_scale", 1)
        if name == "ensemble_view":
            x = x.expand(int(arguments[0]), -1, -1)
        elif name.startswith("linear"):
            x = x @ own["matrix"]
        elif name.startswith("layer_norm"):
            x = functional.layer_norm(x, x.shape[-1:])
        elif name.startswith("batch_norm"):
            pairs = zip(x, own["statistics"], strict=True)
            normed = []
            for member, statistics in pairs:
                running = [row.clone() for row in statistics]
                normed.append(functional.batch_norm(member, *running, training=training))
                statistics.copy_(torch.stack(running))
            x = torch.stack(normed)
        elif name in ("relu", "silu"):
            x = getattr(functional, name)(x)
        x = x * own.get("output_scale", 1) + own.get("bias", own.get("shift", 0))
    return x


def loss_of(scores, targets, task):
    targets = targets.expand(len(scores), -1)
    if task == "multiclass":
        return functional.cross_entropy(scores.flatten(0, 1), targets.flatten().long())
    loss = functional.binary_cross_entropy_with_logits if task == "binary" else functional.mse_loss
    return loss(scores[..., 0], targets)


def train(probe, weights, params, task):
    """Returns the trained weights. Muon gets each matrix as PyTorch keeps it, outputs first."""
    exempt = {"bias", "shift", "phases", "intercepts"}
    if params.get("embedding") != "cosine":
        exempt |= {"frequencies", "slopes"}
    head = len(probe["layers"].split()) - 1
    muon = {
        key: [matrix.T.clone().requires_grad_() for matrix in tensor]
        for key, tensor in weights.items()
        if params.get("optimizer") == "muon" and key[1] == "matrix" and key[0] != head
    }
    adam = {
        key: tensor.requires_grad_()
        for key, tensor in weights.items()
        if key not in muon and key[1] not in ("statistics", "bins")
    }
    decay = params["weight_decay"]
    groups = [
        {"params": [adam[key]], "weight_decay": decay * (key[1] not in exempt)} for key in adam
    ]
    optimizers = [torch.optim.AdamW(groups, lr=params["learning_rate"])]
    matrices = [matrix for members in muon.values() for matrix in members]
    if muon:
        optimizers.append(torch.optim.Muon(matrices, lr=0.02, weight_decay=decay))

    def current():
        return weights | {key: torch.stack(members).mT for key, members in muon.items()}

    for _ in range(STEPS):
        scores = forward(probe, current(), params, training=True)
        loss_of(scores, torch.tensor(probe["targets"]), task).backward()
        torch.nn.utils.clip_grad_norm_(
            [*adam.values(), *matrices], params.get("max_gradient_norm", 1)
        )
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
    return {key: tensor.detach() for key, tensor in current().items()}


@pytest.mark.parametrize(
    ("task", "params"),
    [
        ("regression", SMALL | {"activation": "silu"}),
        ("binary", SMALL | {"variant": "tabm-mini", "embedding": "linear"}),
        ("multiclass", SMALL | {"variant": "tabm-packed", "max_gradient_norm": 0.01}),
        ("regression", SMALL | {"embedding": "piecewise", "bins": 20}),
        ("binary", SMALL | {"embedding": "piecewise", "embedding_relu": True, "bins": 3}),
        ("binary", SMALL | {"embedding": "piecewise-a", "embedding_relu": True}),
        ("regression", SMALL | {"embedding": "periodic", "frequency_scale": 0.3}),
        ("multiclass", SMALL | {"embedding": "periodic", "periodic_lite": True}),
        ("regression", SMALL | {"embedding": "cosine", "frequency_scale": 1}),
        ("multiclass", SMALL | {"variant": "tabm-packed", "optimizer": "muon"}),
        ("regression", {"layers": "linear:70 silu linear:9 silu", "optimizer": "muon"}),
        ("binary", {"layers": "linear:9:no-bias batch_norm silu ensemble_view:2 layer_norm"}),
        (
            "regression",
            {
                "layers": "ensemble_view:3 linear_ensemble:7:no-bias batch_norm_ensemble relu "
                "elementwise_affine:normal:bias linear_batch_ensemble:18 layer_norm_ensemble"
            },
        ),
    ],
)
def test_scores_and_steps_are_pytorchs(task, params):
    params = DEFAULTS | params
    request = {"task": task, "steps": STEPS, "params": {k: str(v) for k, v in params.items()}}
    probe = json.loads(
        output_of(BUILD / "bin" / "priorfit_neural_probe", input=json.dumps(request))
    )
    for moment in ("before", "after"):
        expected = forward(probe, unpack(probe, probe[moment]["weights"]), params, training=False)
        scores = torch.tensor(probe[moment]["scores"]).reshape(expected.mT.shape).mT
        torch.testing.assert_close(scores, expected, atol=2e-5, rtol=1e-4)

    start, ours = (unpack(probe, probe[moment]["weights"]) for moment in ("before", "after"))
    theirs = train(probe, unpack(probe, probe["before"]["weights"]), params, task)
    # Its Muon is in bfloat16. AdamW magnifies one row that rounding puts across a ReLU's kink.
    tolerance = 0.1 if params.get("optimizer") == "muon" else 0.01
    for key in start:
        moved = (theirs[key] - start[key]).norm()
        assert (ours[key] - theirs[key]).norm() <= tolerance * moved, key
