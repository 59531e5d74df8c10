"""The one client for every judged family, on any OpenAI-compatible endpoint."""

from .client import Judge, JudgeDown
from .questions import Exchange, Journal, Question, Ruling, Unusable
from .replies import answer_in

__all__ = ["Exchange", "Journal", "Judge", "JudgeDown", "Question", "Ruling", "Unusable", "answer_in"]
