"""The bases of what routes take and give, and the shapes that several subjects share."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Period = Literal["day", "week", "month", "year"]
Id = Annotated[int, Field(ge=0, le=2**53)]
Row = dict[str, Any]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Reply(BaseModel):
    """The schema names the fields that are always there. A table may have more columns."""

    model_config = ConfigDict(extra="allow")


class Queued(Reply):
    job: int = Field(description="Follow it at /api/jobs/{job_id}.")


class Share(Reply):
    documents: int
    share: float | None


class PeriodShare(Share):
    period: date
    until: date
    total: int


class Score(Reply):
    """A mean with its 95% interval. Grouped, it also has the columns that name its group or period."""

    documents: int
    score: float | None
    low: float | None
    high: float | None
