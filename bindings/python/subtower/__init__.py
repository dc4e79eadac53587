"""Subtower from Python. Keywords are the options of `subtower COMMAND --help`, with _ for -:

    subtower.estimate("study.db", "adaptive", free=["plan-pull"], set={"reach": 2}, folds=5)

A failure raises Error, and what a command would have noted is a Note, which is a warning.
"""
from subtower._commands import (
    Tables, estimate, fit, fit_curves, import_protocols, protocols, report, simulate)
from subtower._library import Error, Note
from subtower._models import Likelihood, parameters

__all__ = ["Error", "Likelihood", "Note", "Tables", "estimate", "fit", "fit_curves",
           "import_protocols", "parameters", "protocols", "report", "simulate"]
