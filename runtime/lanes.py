"""Sixteen float32 values as one value inside numba kernels.

LLVM maps them to whatever vector registers the processor has. Writing the vectors out, rather than hoping
that loops get vectorised, lets one compiled kernel serve every dimension.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)
# Callers do not pass the typing context, which type checkers cannot see.
intrinsic: Callable[[Any], Any] = extending.intrinsic
Built = tuple[Any, Callable[..., Any]]


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _Lanes()


def padded(rows: int, columns: int) -> NDArray[np.float32]:
    """A matrix of zeros whose rows start on cache lines and are a multiple of WIDTH long."""
    stride = -(-columns // WIDTH) * WIDTH
    raw = np.zeros(rows * stride + WIDTH, np.float32)
    skip = -raw.ctypes.data % 64 // 4
    return raw[skip : skip + rows * stride].reshape(rows, stride)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Built:
    """The lanes at a flat offset into a contiguous float32 array."""
    return _lanes(array, types.int64), lambda *call: call[1].load(_address(*call), typ=_VECTOR, align=4)


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Built:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.int64, _lanes), build


def _prefetcher(to_write: bool) -> Any:
    def typed(_: Any, array: Any, offset: Any) -> Built:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
            pointer = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
            kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT, _INT, _INT])
            call = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
            builder.call(call, [pointer, _INT(int(to_write)), _INT(3), _INT(1)])

        return types.void(array, types.int64), build

    return intrinsic(typed)


# Both start bringing a cache line in. `claim` also takes it from other cores, which a write would wait for.
prefetch, claim = _prefetcher(to_write=False), _prefetcher(to_write=True)


@intrinsic
def splat(_: Any, value: Any) -> Built:
    """One number in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), args[0], _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, WIDTH)([0] * WIDTH))

    return _lanes(types.float32), build


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Built:
    """a * b + c."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(builder.fmul(args[0], args[1], flags=["contract"]), args[2], flags=["contract"])

    return _lanes(_lanes, _lanes, _lanes), build


@intrinsic
def total(_: Any, value: Any) -> Built:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{WIDTH}f32")
        return builder.call(add, [ir.FloatType()(-0.0), args[0]], fastmath=["reassoc"])

    return types.float32(_lanes), build


@intrinsic
def fold(_: Any, a: Any, b: Any) -> Built:
    """The sums of neighbouring lanes: those of `a` in the lower half, and those of `b` in the upper."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        masks = (ir.VectorType(_INT, WIDTH)(list(range(first, 2 * WIDTH, 2))) for first in (0, 1))
        return builder.fadd(*(builder.shuffle_vector(*args, mask) for mask in masks))

    return _lanes(_lanes, _lanes), build


@intrinsic
def logistic_error(_: Any, dots: Any, labels: Any) -> Built:
    """label − σ(dot) to within 0.0003, and 0 where |dot| ≥ 6, as in word2vec."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x, square = args[0], builder.fmul(args[0], args[0])

        def quadratic(*factors: float) -> Any:
            a, b, c = (_VECTOR([factor] * WIDTH) for factor in factors)
            return builder.fadd(builder.fmul(builder.fadd(builder.fmul(a, square), b), square), c)

        # Padé's approximation of σ(x) − ½.
        odd = builder.fdiv(builder.fmul(x, quadratic(1, 420, 15120)), quadratic(60, 6720, 60480))
        error = builder.fsub(builder.fsub(args[1], _VECTOR([0.5] * WIDTH)), odd)
        return builder.select(
            builder.fcmp_ordered("<", square, _VECTOR([36.0] * WIDTH)), error, _VECTOR(None)
        )

    return _lanes(_lanes, _lanes), build
