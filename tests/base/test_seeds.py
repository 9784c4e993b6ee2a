import numpy as np
import pytest
from numpy.random import RandomState, default_rng

from satl0.base.errors import OptionError
from satl0.base.seeds import as_generator, as_integer


def test_integers_and_generators_keep_their_streams():
    rng = default_rng(3)
    assert as_generator(rng) is rng
    assert as_generator(np.uint8(7)).random() == default_rng(7).random()
    assert as_integer(np.int64(7)) == 7
    assert as_integer(rng) == default_rng(3).integers(2**62)


def test_a_random_state_is_repeatable_and_advances():
    state = RandomState(1)
    assert as_integer(state) == as_integer(RandomState(1)) != as_integer(state)


@pytest.mark.parametrize("convert", [as_generator, as_integer])
@pytest.mark.parametrize("seed", [-1, 1.5, "1", {}])
def test_anything_else_is_refused(convert, seed):
    with pytest.raises(OptionError, match="seed must be"):
        convert(seed)
