"""The one envelope of every list."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import Field

from atua_engine.errors import Invalid
from atua_engine.model import Input, Model


class Paging(Input):
    after: str | None = Field(None, description="A `next_cursor` that this list gave.")
    limit: int = Field(100, ge=1, le=200, description="The most entries to give.")


class InJson(Input):
    format: Literal["json"] = Field(
        "json", description="For a spreadsheet, add `.csv` to the path."
    )


class Page(Model):
    data: list[Any]
    has_more: bool
    next_cursor: str | None


P = TypeVar("P", bound=Page)


def short_list(page: type[P], by_id: Mapping[Any, Model], paging: Paging) -> P:
    """Returns one page of a list that is held in memory. An entry's id serves as its cursor."""
    ids = list(by_id)
    if paging.after is not None:
        if paging.after not in by_id:
            raise Invalid({"/after": "must be a next_cursor that this list gave"})
        ids = ids[ids.index(paging.after) + 1 :]
    has_more = len(ids) > paging.limit
    return page(
        data=[by_id[entry] for entry in ids[: paging.limit]],
        has_more=has_more,
        next_cursor=ids[paging.limit - 1] if has_more else None,
    )
