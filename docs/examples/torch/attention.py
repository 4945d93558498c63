# ==
# python input { Attention(64), torch.randn(8, 128, 64) } auto output
import torch


class Attention(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = torch.nn.Linear(width, 3 * width)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        queries, keys, values = self.project(tokens).chunk(3, dim=-1)
        return (queries @ keys.mT / queries.shape[-1] ** 0.5).softmax(-1) @ values


def main(layer: Attention, tokens: torch.Tensor) -> torch.Tensor:
    with torch.no_grad():
        return tokens + layer(tokens)
