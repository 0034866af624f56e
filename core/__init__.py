"""Hedgerow's public API."""

from .data import *  # noqa: F403
from .errors import InputError  # noqa: F401
from .experiments import *  # noqa: F403
from .mixtures import *  # noqa: F403
from .mixtures.coins import *  # noqa: F403
from .mixtures.simplex import *  # noqa: F403
from .networks import *  # noqa: F403
from .online import *  # noqa: F403
from .structures import *  # noqa: F403
