"""Guard zones around PyTorch's tensors, which show that a hand-written kernel has missed one."""

from collections.abc import Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

GUARD_BYTES = 4096

# What a kernel's caller makes its results with.
FACTORIES = {
    *("empty", "empty_like", "empty_strided", "new_empty", "new_empty_strided"),
    *("zeros", "zeros_like", "new_zeros", "full", "full_like", "new_full", "clone"),
}


def is_plain(tensor: Any) -> bool:
    """Whether a copy of its storage, with the same strides, can stand in for it."""
    return (
        type(tensor) is torch.Tensor
        and tensor.layout == torch.strided
        and not (tensor.is_nested or tensor.is_quantized or tensor.is_meta or tensor.requires_grad)
        and not (tensor.is_conj() or tensor.is_neg())
        and tensor.numel() > 0
    )


def as_bytes(tensor: Any) -> Any:
    return torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(tensor.untyped_storage())


def copied_into(block: Any, start: int, tensor: Any) -> Any:
    """A copy of the tensor, whose storage starts at that byte of the block."""
    end = start + tensor.untyped_storage().nbytes()
    block[start:end].copy_(as_bytes(tensor))
    copy = torch.empty(0, dtype=tensor.dtype, device=tensor.device)
    storage = block.untyped_storage()[start:end]
    return copy.set_(storage, tensor.storage_offset(), tensor.shape, tensor.stride())


class Guards(TorchDispatchMode):  # type: ignore[misc]
    """While it is entered, each tensor that a factory makes gets its zones."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[tuple[Any, Any, str]] = []
        self.random = torch.Generator()

    def around(self, tensor: Any) -> Any:
        """No two zones are alike, since a kernel that overruns often copies one into another."""
        size = tensor.untyped_storage().nbytes() + 2 * GUARD_BYTES
        block = torch.empty(size, dtype=torch.uint8, device=tensor.device)
        zones = torch.randint(
            0x3C, 0x44, (2, GUARD_BYTES), dtype=torch.uint8, device="cpu", generator=self.random
        )
        block[:GUARD_BYTES], block[-GUARD_BYTES:] = zones
        self.blocks.append((block, zones, f"a tensor of shape {list(tensor.shape)}"))
        return copied_into(block, GUARD_BYTES, tensor)

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        made = func(*args, **(kwargs or {}))
        is_new = func.overloadpacket.__name__ in FACTORIES and "out" not in (kwargs or {})
        return self.around(made) if is_new and is_plain(made) else made

    def overruns(self) -> Iterator[str]:
        for block, zones, name in self.blocks:
            if not torch.equal(block[:GUARD_BYTES].cpu(), zones[0]):
                yield f"before the start of {name}"
            if not torch.equal(block[-GUARD_BYTES:].cpu(), zones[1]):
                yield f"past the end of {name}"
