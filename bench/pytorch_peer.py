"""The `tabm` package on PyTorch, trained as its authors' example does, on priorfit's inputs."""

import time
import warnings
from collections.abc import Callable
from copy import deepcopy

import rtdl_num_embeddings
import tabm
import torch
from collection import Json, Table
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.nn import functional

warnings.filterwarnings("ignore", module="rtdl_num_embeddings")


class Data:
    """A table as priorfit_bench scaled and split it. Flags become categories of two levels."""

    def __init__(self, table: Table, dumped: Json) -> None:
        self.task = table.task
        self.outputs = table.classes if table.task == "multiclass" else 1
        self.numbers: int = dumped["numbers"]
        self.flags: int = dumped["flags"]
        self.levels: list[int] = [2] * self.flags + dumped["levels"]
        self.training = torch.tensor(dumped["training"])
        self.validation = torch.tensor(dumped["validation"])
        self.y, self.test_y = torch.tensor(dumped["targets"]), torch.tensor(dumped["test_targets"])
        self.x = torch.tensor(dumped["inputs"]).reshape(len(self.y), -1)
        self.test_x = torch.tensor(dumped["test_inputs"]).reshape(len(self.test_y), -1)
        if self.task == "regression":
            mean, self.spread = self.y[self.training].mean(), self.y[self.training].std()
            self.y, self.test_y = (self.y - mean) / self.spread, (self.test_y - mean) / self.spread
        for x in (self.x, self.test_x):
            flags = x[:, self.numbers : self.numbers + self.flags]
            flags.copy_(flags > 0)

    def arguments(self, x: Tensor) -> tuple[Tensor | None, Tensor | None]:
        codes = x[:, self.numbers :].long().clamp(min=0)  # It has no code for an unseen level.
        return x[:, : self.numbers] if self.numbers else None, codes if self.levels else None

    def loss(self, scores: Tensor, y: Tensor) -> Tensor:
        y = y[:, None].expand(scores.shape[:2])
        if self.task == "multiclass":
            return functional.cross_entropy(scores.flatten(0, 1), y.flatten().long())
        if self.task == "binary":
            return functional.binary_cross_entropy_with_logits(scores[..., 0], y)
        return functional.mse_loss(scores[..., 0], y)


def make_tabm(data: Data, params: Json) -> nn.Module:
    embeddings = None
    if params.get("embedding") == "piecewise" and data.numbers:
        bins = rtdl_num_embeddings.compute_bins(data.x[:, : data.numbers], 48)
        embeddings = rtdl_num_embeddings.PiecewiseLinearEmbeddings(
            bins, 16, activation=False, version="B"
        )
    names = {"members": "k", "width": "d_block", "blocks": "n_blocks"}
    model: nn.Module = tabm.TabM.make(
        n_num_features=data.numbers,
        cat_cardinalities=data.levels,
        d_out=data.outputs,
        num_embeddings=embeddings,
        **{theirs: params[ours] for ours, theirs in names.items() if ours in params},
    )
    return model


def make_step(model: nn.Module, data: Data, *, autocast: bool = False) -> Callable[[Tensor], None]:
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3, weight_decay=3e-4, fused=True)

    def step(rows: Tensor) -> None:
        optimizer.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=autocast):
            scores = model(*data.arguments(data.x[rows]))
        torch.autograd.backward(data.loss(scores.float(), data.y[rows]))
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()

    return step


def time_calls(spell: float, action: Callable[[], object]) -> float:
    """The seconds of one call, from the fastest of three spells."""
    action()
    spells = []
    for _ in range(3):
        start, calls = time.perf_counter(), 0
        while time.perf_counter() - start < spell:
            action()
            calls += 1
        spells.append((time.perf_counter() - start) / calls)
    return min(spells)


def step_seconds(
    data: Data, params: Json, threads: int, batch_size: int, *, autocast: bool
) -> float:
    torch.set_num_threads(threads)
    step = make_step(make_tabm(data, params), data, autocast=autocast)
    return time_calls(0.2, lambda: step(torch.randint(len(data.x), (batch_size,))))


def row_seconds(data: Data, params: Json) -> float:
    torch.set_num_threads(1)
    model, arguments = make_tabm(data, params).eval(), data.arguments(data.x[:1])
    with torch.inference_mode():
        return time_calls(0.05, lambda: model(*arguments).mean(1))


def small_step_seconds(data: Data, threads: int) -> float:
    """A plain MLP of 2 x 128 at batch 32, on inputs that are one-hot encoded beforehand."""
    torch.set_num_threads(threads)
    codes = data.x[:, data.numbers :].long().clamp(min=0).T
    one_hot = map(functional.one_hot, codes[data.flags :], data.levels[data.flags :])
    x = torch.cat([data.x[:, : data.numbers + data.flags], *one_hot], 1)
    model = nn.Sequential(
        *(nn.Linear(x.shape[1], 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()),
        nn.Linear(128, data.outputs),
    )
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def step() -> None:
        rows = torch.randint(len(x), (32,))
        optimizer.zero_grad()
        torch.autograd.backward(data.loss(model(x[rows])[:, None], data.y[rows]))
        optimizer.step()

    return time_calls(0.1, step)


def predict(model: nn.Module, data: Data, x: Tensor) -> Tensor:
    with torch.inference_mode():
        scores = torch.cat([model.eval()(*data.arguments(part)) for part in torch.split(x, 1024)])
    if data.task == "multiclass":
        return scores.softmax(-1).mean(1)
    return (scores.sigmoid() if data.task == "binary" else scores).mean(1)[:, 0]


def smooth_loss(data: Data, predictions: Tensor, y: Tensor) -> float:
    if data.task == "multiclass":
        return float(functional.nll_loss(predictions.clamp(min=1e-15).log(), y.long()))
    if data.task == "binary":
        return float(functional.binary_cross_entropy(predictions, y))
    return float(functional.mse_loss(predictions, y).sqrt() * data.spread)


def test_loss(data: Data, params: Json, seed: int) -> float:
    """Stops early on the holdout, and gives the default loss of the task."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    model = make_tabm(data, params)
    step = make_step(model, data)
    best, best_loss, best_epoch = deepcopy(model), float("inf"), 0
    for epoch in range(params["epochs"]):
        model.train()
        order = data.training[torch.randperm(len(data.training))]
        for rows in torch.split(order, params["batch_size"]):
            step(rows)
        loss = smooth_loss(
            data, predict(model, data, data.x[data.validation]), data.y[data.validation]
        )
        if loss < best_loss:
            best, best_loss, best_epoch = deepcopy(model), loss, epoch
        elif epoch - best_epoch > params["patience"]:
            break
    predictions = predict(best, data, data.test_x)
    if data.task == "binary":
        return 1 - float(roc_auc_score(data.test_y, predictions))
    return smooth_loss(data, predictions, data.test_y)
