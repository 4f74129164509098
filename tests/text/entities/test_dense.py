import numpy as np
import pytest

from newsglass.text.entities.dense import product


@pytest.mark.parametrize("rows", [0, 1, 5, 6, 7, 50])
@pytest.mark.parametrize(("depth", "width"), [(1, 1), (64, 17), (144, 128)])
def test_the_product_is_numpys_and_no_row_affects_another(rows, depth, width):
    random = np.random.default_rng(0)
    inputs, matrix = random.random((rows, depth), np.float32), random.random((width, depth), np.float32).T
    found = product(inputs, matrix)
    np.testing.assert_allclose(found, inputs @ matrix, rtol=1e-5)
    assert np.array_equal(found[3:], product(inputs[3:], matrix))
