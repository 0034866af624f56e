"""What a learner's settings class is made of.

Its fields carry their range, default and label, and its methods pose the problem and judge the
result. A page's sidebar and link, the Lab's, `sweep` and "Show the code" all come from it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, ClassVar, Literal, Self

from .dataset import Dataset

LEARNERS: dict[str, type["Settings"]] = {}


class _Default:
    """Stands for a field's default until the data and the earlier fields are known."""


@dataclass(frozen=True)
class Setting:
    """One field of a settings class.

    `options` choose its control: a range of whole numbers, a ladder of numbers, names (mapped to
    their labels, if those differ), or none for a switch or free text.
    """

    label: str
    default: Any
    options: Collection[Any] = ()
    swept: Sequence[Any] = ()  # the values that the Lab first offers; with none it is always fixed
    symbol: str = ""
    log: bool = False
    size: bool = False  # errors follow a power of it, so it has a slope
    step: float | None = None  # makes a slider between the two `options`
    buttons: bool = False  # a few short options, side by side
    help: str | None = None
    group: str = ""  # the fold of the sidebar that it is in
    on: Literal["generated", "data", "any"] = "any"
    offered: Literal["everywhere", "page", "api"] = "everywhere"
    needs: Mapping[str, Collection[Any]] = field(default_factory=dict)  # of earlier settings
    tied: Sequence[str] = ()  # a page forgets its value when one of these changes
    on_page: Any = None  # where the page opens, if not on the default
    in_lab: Any = None

    def field(self, **changes: Any) -> Any:
        return field(default=_Default, metadata={"setting": replace(self, **changes)})

    @property
    def numeric(self) -> bool:
        return bool(self.options) and not isinstance(next(iter(self.options)), str)

    @property
    def title(self) -> str:
        return f"{self.label} {self.symbol}".strip()

    @property
    def labels(self) -> Mapping[Any, str]:
        """Of the options, where they are names."""
        if isinstance(self.options, Mapping):
            return self.options
        return {option: option.capitalize() for option in self.options}

    def applies(self, values: Mapping[str, Collection[Any]]) -> bool:
        """Whether it has any effect, given the values that the other settings take."""
        return all(
            any(value in allowed for value in values.get(name, allowed))
            for name, allowed in self.needs.items()
        )


@dataclass(frozen=True)
class Series:
    """A column of a sweep's results."""

    column: str
    name: str = ""
    role: Literal["main", "random", "baseline", "other"] = "main"
    guide: bool = False  # from the theory, not measured


@dataclass(frozen=True)
class Measure:
    """The first series is the one to make small. Beside a second setting, two are drawn."""

    name: str
    title: str
    series: Sequence[Series]
    log: bool = True
    form: str = ".4g"  # in which the learner's page writes it


def held_out_loss(unit: str, *series: Series) -> Measure:
    title = f"Held-out loss, in nats a {unit}"
    return Measure("held-out loss", title, series or [Series("loss")], log=False)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """An experiment on `data`, or on generated data if that is None.

    A subclass with a `name` of its own is a trial of `sweep` and a learner in the Lab.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    page: ClassVar[str]
    kind: ClassVar[str | None] = None  # of the data that it takes, as `inspect_file` names it
    with_truth: ClassVar[Sequence[Measure]]
    on_data: ClassVar[Sequence[Measure]]
    # What the Lab first varies: by default a size with a truth, and the first other one on data.
    varied_with_truth: ClassVar[Sequence[str]] = ()
    varied_on_data: ClassVar[Sequence[str]] = ()
    each_seed: ClassVar[str] = "Each seed holds out a different part, a fifth at most."
    quicker: ClassVar[str] = "Use less data"  # the advice when `seconds` is too many

    data: Dataset | None = None
    seed: int = 0

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            LEARNERS[cls.name] = cls

    def __post_init__(self) -> None:
        for name in self.declared():
            if getattr(self, name) is _Default:
                object.__setattr__(self, name, self.describe(name).default)

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """The settings as written, in order."""
        return {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}

    @classmethod
    def names(cls, on_data: bool, where: str) -> list[str]:
        """The settings that the "page", the "lab" or the "api" offers."""
        return [
            name
            for name, each in cls.declared().items()
            if each.on in ("any", "data" if on_data else "generated")
            and each.offered in ("everywhere", where)
        ]

    def describe(self, name: str) -> Setting:
        """A setting as it suits the data and the earlier settings. Subclasses adjust it here."""
        return self.declared()[name]

    def applies(self, name: str) -> bool:
        setting = self.describe(name)
        return setting.applies({other: [getattr(self, other)] for other in setting.needs})

    def only(self, *names: str) -> Self:
        """These settings and those that pose the problem, with the rest at their defaults."""
        posing = [name for name, each in self.declared().items() if each.on != "any"]
        return type(self)(
            **{name: getattr(self, name) for name in ("data", "seed", *posing, *names)}
        )

    @classmethod
    def usable(cls, data: Dataset) -> Dataset:
        """As much of the data as the app can take, with a note on the rest."""
        return data

    def trial(self) -> dict[str, float]:
        """Pose the problem, learn and judge: the columns of a sweep's results."""
        raise NotImplementedError

    def slopes(self, column: str) -> dict[str, float]:
        """The log-log slope that the theory predicts in each setting, where it applies."""
        return {}

    def seconds(self) -> float:
        """Roughly what a trial takes, where that could be too long for a shared server."""
        return 0.0
