"""Exact cover: a formula as such a problem, and its search and its counts.

`form.py` turns a formula into a `Cover`, and `layout.py` makes the search's arrays. The search's
loops are C headers in `tree/`, where `search.h` is the place to start. Those for covers with
multiplicities are in `multiplicities/`. `count.py` counts, with `order.py` and `front.py`.
"""
