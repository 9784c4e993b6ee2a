import numpy as np

from satl0.inspection.bounds_figure import draw_bounds


def test_each_line_starts_once_its_value_is_known():
    moments = [(0.0, 0, None, None), (1.0, 2, 9, None), (2.0, 3, 9, 4.5), (3.0, 5, 6, 4.2)]
    [axes] = draw_bounds(moments, 5, "title", "outcome").axes
    drawn = {
        line.get_label(): np.nan_to_num(line.get_ydata(), nan=-1).tolist() for line in axes.lines
    }
    assert drawn == {
        "upper bound": [-1, 9, 9, 6],
        "l1 value": [-1, -1, 4.5, 4.2],
        "lower bound": [-1, 2, 3, 5],
        "colours allowed": [5, 5],
    }
