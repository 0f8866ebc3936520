"""Call plans: each checked call as a list of steps, which a language only spells."""

from cudnngen.plans.checked_api import CheckedApi, checked_api
from cudnngen.plans.planner import Plan
