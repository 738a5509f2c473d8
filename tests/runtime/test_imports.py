import subprocess
import sys

import pytest

KERNEL = """
import numpy as np
from numba import njit

@njit(cache=True)
def below(n):
    return np.arange(n)
"""


def printed(code):
    start = (
        "import sys; sys.path.insert(0, '')\n"
        "from lexhouse.runtime.imports import spare_needless_imports; spare_needless_imports()\n"
    )
    done = subprocess.run([sys.executable, "-c", start + code], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_kernel_is_compiled_once_and_then_loaded_without_the_compiler(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    code = "from kernel import below; print(below(2), 'numba.np.linalg' in sys.modules)"
    assert printed(code) == ["[0 1] True"]
    assert printed(code) == ["[0 1] False"]


def test_numpy_s_test_tools_are_imported_only_when_they_are_used():
    assert printed("""
import numpy as np
from numpy import *
print('numpy.testing' in sys.modules, np.testing.assert_equal(1, 1), 'numpy.testing' in sys.modules)
""") == ["False None True"]


@pytest.mark.parametrize("need", ["import pandas", "pa.table({'n': [1]}).to_pandas()"])
def test_arrow_leaves_pandas_alone_until_it_is_needed_and_then_knows_it(need):
    assert printed(f"""
import pyarrow as pa
print(pa.array([1, 2]).to_numpy(), 'pandas' in sys.modules)
{need}
import pandas as pd
print(pa.array(pd.Series([0.5, float('nan')])).to_pylist(), pa.table(pd.DataFrame({{'n': [1]}})).to_pylist())
""") == ["[1 2] False", "[0.5, None] [{'n': 1}]"]
