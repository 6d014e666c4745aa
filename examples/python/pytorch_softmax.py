"""PyTorch, in one-line calls. Run it with `python pytorch_softmax.py`."""

import torch

import warpgauge

x = torch.randn(4096, 4096, device="cuda")


def by_hand() -> torch.Tensor:
    exponentials = torch.exp(x - x.amax(dim=-1, keepdim=True))
    return exponentials / exponentials.sum(dim=-1, keepdim=True)


def fused() -> torch.Tensor:
    return torch.softmax(x, dim=-1)


print(warpgauge.measure(by_hand, bytes=2 * x.nbytes).details())
print(warpgauge.compare(by_hand, fused))
