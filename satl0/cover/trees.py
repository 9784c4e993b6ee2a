"""The search that suits a cover: one for those with multiplicities, and a quicker for the rest."""

from satl0.cover.bounded_layout import BoundedLayout
from satl0.cover.layout import Layout, lay_out
from satl0.cover.problem import Cover
from satl0.cover.tree_kernel import BoundedTree, Memo, Search, Tree

AnyLayout = Layout | BoundedLayout


def layout_for(cover: Cover) -> AnyLayout:
    return lay_out(cover) if cover.multiplicities is None else BoundedLayout.of(cover)


def tree_for(layout: AnyLayout, memo: Memo) -> Search:
    return Tree(layout, memo) if isinstance(layout, Layout) else BoundedTree(layout, memo)
