"""Short vectors with arithmetic, as generic LLVM IR that any processor can run.

numba widens integer arithmetic to 64 bits, which defeats its own vectoriser. LLVM splits these
vectors over whatever registers the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from cws.jit.intrinsics import intrinsic

_INT32 = ir.IntType(32)


class Lanes(types.Type):
    """Supports `+`, `*`, `/`, `min` and `max`, also with a scalar."""

    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"cws.Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _pick(builder: Any, vector: Any, indices: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_INT32, len(indices)), list(indices))
    return builder.shuffle_vector(vector, vector, mask)


def _broadcast(builder: Any, scalar: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(scalar.type, 1)(None), scalar, _INT32(0))
    return _pick(builder, single, [0] * count)


def _load(builder: Any, place: Any, element: Any, count: int) -> Any:
    return builder.load(builder.bitcast(place, ir.VectorType(element, count).as_pointer()), align=1)


def _define(function: Any, on_integers: Any, on_floats: Any) -> None:
    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda left, right: left if isinstance(left, Lanes) else None

    @lower_builtin(function, Lanes, Lanes)
    @lower_builtin(function, Lanes, types.Number)
    @lower_builtin(function, Lanes, types.Boolean)
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (lanes, right_type), (left, right) = signature.args, args
        if not isinstance(right_type, Lanes):
            right = context.cast(builder, right, right_type, lanes.dtype)
            right = _broadcast(builder, right, lanes.count)
        build = on_floats if isinstance(lanes.dtype, types.Float) else on_integers
        return build(builder, left, right)


def _fused(instruction: Any) -> Any:
    return lambda builder, left, right: instruction(builder, left, right, flags=["contract"])


def _selecting(compare: Any, order: str) -> Any:
    return lambda b, left, right: b.select(compare(b, order, left, right), left, right)


_Builder = ir.IRBuilder
_define(operator.add, _Builder.add, _fused(_Builder.fadd))
_define(operator.mul, _Builder.mul, _fused(_Builder.fmul))
_define(operator.truediv, _Builder.sdiv, _Builder.fdiv)
_define(min, _selecting(_Builder.icmp_signed, "<"), _selecting(_Builder.fcmp_ordered, "<"))
_define(max, _selecting(_Builder.icmp_signed, ">"), _selecting(_Builder.fcmp_ordered, ">"))


@intrinsic(prefer_literal=True)
def load(typing_context: Any, place: Any, count: Any) -> Any:
    """`count` elements from a pointer. `count` is a constant."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _load(builder, args[0], context.get_value_type(place.dtype), count.literal_value)

    return Lanes(place.dtype, count.literal_value)(place, count), generate


@intrinsic
def store(typing_context: Any, place: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], builder.bitcast(args[0], args[1].type.as_pointer()), align=1)

    return (types.void(place, lanes), generate) if place.dtype == lanes.dtype else None


@intrinsic
def convert(typing_context: Any, lanes: Any, dtype: Any) -> Any:
    """`convert(lanes, np.int16)`. Floats are truncated, and integers that do not fit wrap."""
    source, result = lanes.dtype, Lanes(dtype.instance_type, lanes.count)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(source, types.Float):
            instruction = builder.fptosi
        elif isinstance(result.dtype, types.Float):
            instruction = builder.sitofp
        else:
            instruction = builder.sext if source.bitwidth < result.dtype.bitwidth else builder.trunc
        return instruction(args[0], context.get_value_type(result))

    return result(lanes, dtype), generate


@intrinsic(prefer_literal=True)
def quarter(typing_context: Any, lanes: Any, index: Any) -> Any:
    """The first to fourth quarter of the lanes, by a constant index from 0."""
    count = lanes.count // 4

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = index.literal_value * count
        return _pick(builder, args[0], range(start, start + count))

    return Lanes(lanes.dtype, count)(lanes, index), generate


@intrinsic
def join(typing_context: Any, first: Any, second: Any) -> Any:
    """The lanes of one vector, then those of another like it."""
    count = 2 * first.count

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.shuffle_vector(*args, ir.VectorType(_INT32, count)(list(range(count))))

    return Lanes(first.dtype, count)(first, first), generate


@intrinsic
def add_pair_products(typing_context: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    """`sums[i] + weights[2i] * inputs[0] + weights[2i + 1] * inputs[1]`, from int16 to int32.

    x86 does this in one instruction for each register, and LLVM recognises the pattern.
    """
    count = sums.count

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrow, wide = ir.VectorType(ir.IntType(16), 2 * count), ir.VectorType(_INT32, 2 * count)
        pair = builder.load(builder.bitcast(args[2], _INT32.as_pointer()), align=2)
        pairs = builder.bitcast(_broadcast(builder, pair, count), narrow)
        factors = _load(builder, args[1], narrow.element, 2 * count)
        products = builder.mul(builder.sext(factors, wide), builder.sext(pairs, wide))
        even, odd = (_pick(builder, products, range(first, 2 * count, 2)) for first in (0, 1))
        return builder.add(args[0], builder.add(even, odd))

    return sums(sums, weights, inputs), generate
