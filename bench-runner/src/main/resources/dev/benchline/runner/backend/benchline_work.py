"""The work of one call of an XLA module, where all of it can be counted."""

import math
import re

CUSTOM_CALL = re.compile(r'= (.*?) custom-call\((.*?)\).*custom_call_target="([^"]*)"(.*)')
PRODUCTS = ("__cublas$gemm", "__cublas$lt$matmul", "__cublas$lt$matmul$f8")


def first_shape(text: str) -> list[int]:
    sizes = re.search(r"\w\[([\d,]*)\]", text)
    return [int(size) for size in re.findall(r"\d+", sizes[1])] if sizes else []


def product_flops(hlo: str, result: str, operands: str, settings: str) -> int | None:
    """A multiplication and an addition for each element of the result and each contracted one."""
    left = re.search(r"%[\w.-]+", operands)
    defined = left and re.search(rf"^\s*(?:ROOT )?{re.escape(left[0])} = (.*)", hlo, re.MULTILINE)
    contracted = re.search(r'"lhs_contracting_dimensions":\[(.*?)\]', settings)
    if not defined or not contracted or re.search(r"c(64|128)\[", result):
        return None
    sizes = first_shape(defined[1])
    depth = math.prod(sizes[int(axis)] for axis in re.findall(r"\d+", contracted[1]))
    return 2 * math.prod(first_shape(result)) * depth


def work(optimised: str, cost: dict[str, float]) -> dict[str, float]:
    """XLA counts a library's call as nothing, a loop's body once, and only the dearest branch."""
    if not optimised or re.search(r" (while|conditional)\(", optimised):
        return {}
    flops = cost.get("flops", 0)
    products = [
        product_flops(optimised, result, operands, settings) if target in PRODUCTS else None
        for result, operands, target, settings in CUSTOM_CALL.findall(optimised)
    ]
    if len(products) != optimised.count("custom_call_target="):
        return {}
    if not products:
        return {"flops": flops, "bytes": cost.get("bytes accessed", 0)}
    counted = sum(filter(None, products))
    # If XLA's own figure is as large, it may have the products in it already.
    return {} if None in products or flops >= counted else {"flops": max(flops, 0) + counted}
