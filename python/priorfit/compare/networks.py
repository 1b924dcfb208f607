"""ResNet (Gorishniy et al. 2021) and TabNet (Arik and Pfister 2021), from their PyTorch packages.

Both stop early on a fifth of the rows that they are given.
"""

# ruff: noqa: ANN401

from copy import deepcopy
from typing import Any

import numpy as np
import torch

from .outside import Need

_EPOCHS = 200
_PATIENCE = 16
_BATCH = 128


class _Network:
    def __init__(self, need: Need, **params: Any) -> None:
        self._need = need
        self._params = params
        torch.manual_seed(need.seed)

    def set_params(self, **params: Any) -> None:
        self._params |= params

    def _split(self, y: Any) -> tuple[Any, Any]:
        """Rows to learn from and to stop by. Every class is among the first."""
        rows = np.random.default_rng(self._need.seed).permutation(len(y))
        held = rows[: len(y) // 5]
        if self._need.classes:
            held = np.setdiff1d(held, np.unique(y, return_index=True)[1])
        return np.setdiff1d(rows, held), held


class ResNet(_Network):
    def __init__(self, need: Need) -> None:
        from rtdl_revisiting_models import ResNet as Module

        super().__init__(need, n_blocks=2, d_block=192, dropout=0.15, lr=1e-3)
        self._module_type = Module

    def fit(self, X: Any, y: Any) -> None:
        params, classify = self._params, bool(self._need.classes)
        self._module = module = self._module_type(
            d_in=X.shape[1],
            d_out=int(y.max()) + 1 if classify else 1,
            n_blocks=params["n_blocks"],
            d_block=params["d_block"],
            d_hidden_multiplier=2.0,
            dropout1=params["dropout"],
            dropout2=0.0,
        )
        inputs = torch.as_tensor(X, dtype=torch.float32)
        targets = (
            torch.as_tensor(y) if classify else torch.as_tensor(y[:, None], dtype=torch.float32)
        )
        loss = torch.nn.functional.cross_entropy if classify else torch.nn.functional.mse_loss
        optimizer = torch.optim.AdamW(module.parameters(), params["lr"], weight_decay=1e-5)
        kept, held = map(torch.as_tensor, self._split(y))
        least, best_epoch, best = np.inf, 0, module.state_dict()
        for epoch in range(_EPOCHS):
            module.train()
            for batch in kept[torch.randperm(len(kept))].tensor_split(len(kept) // _BATCH + 1):
                optimizer.zero_grad()
                loss(module(inputs[batch]), targets[batch]).backward()  # type: ignore[no-untyped-call]
                optimizer.step()
            if (found := float(loss(self._outputs(X[held]), targets[held]))) < least:
                least, best_epoch, best = found, epoch, deepcopy(module.state_dict())
            if epoch - best_epoch >= _PATIENCE:
                break
        module.load_state_dict(best)

    def _outputs(self, X: Any) -> Any:
        with torch.no_grad():
            return self._module.eval()(torch.as_tensor(X, dtype=torch.float32))

    def predict(self, X: Any) -> Any:
        return self._outputs(X).numpy()

    def predict_proba(self, X: Any) -> Any:
        return self._outputs(X).softmax(1).numpy()


class TabNet(_Network):
    def __init__(self, need: Need) -> None:
        from pytorch_tabnet.tab_model import TabNetClassifier, TabNetRegressor

        super().__init__(need, seed=need.seed, verbose=0, device_name="cpu")
        self._model_type = need.pick(TabNetClassifier, TabNetRegressor)

    def fit(self, X: Any, y: Any) -> None:
        kept, held = self._split(y)
        y = y if self._need.classes else y[:, None]
        model = self._model_type(**self._params)
        model.fit(
            X[kept],
            y[kept],
            eval_set=[(X[held], y[held])],
            eval_metric=[self._need.pick("accuracy", "rmse")],
            max_epochs=_EPOCHS,
            patience=_PATIENCE,
            batch_size=min(_BATCH, len(kept)),
            compute_importance=False,
        )
        self.predict, self.predict_proba = model.predict, getattr(model, "predict_proba", None)
