"""What the catalogue says about a task of each family."""

import re
from dataclasses import dataclass, field
from functools import singledispatch

from apps.tasks import languages, titles
from apps.tasks.music.styles import style_of
from apps.tasks.specs import CodeSpec, GeneralSpec, MusicSpec, SandboxSpec, TerminalSpec

_GENERAL_ID = re.compile(r"s3k_\d+_(?P<industry>.+)_(?P<language>en|zh)_t(?P<tier>\d+)_rl_\d+")
_INDUSTRIES = {
    "accounting_audit_tax": "Accounting, audit and tax",
    "agriculture_coop": "Agriculture",
    "construction_pm": "Construction",
    "consulting_bizops_analytics": "Consulting and analytics",
    "ecommerce_ops": "E-commerce",
    "education_research_admin": "Education and research",
    "energy_utilities_esg": "Energy and utilities",
    "finance_insurance": "Finance and insurance",
    "government_public": "Government",
    "healthcare_ops": "Healthcare",
    "hospitality_fnb": "Hospitality",
    "hr_people": "Human resources",
    "it_information_systems": "Information systems",
    "last_mile_logistics": "Logistics",
    "legal_compliance": "Legal and compliance",
    "manufacturing_quality": "Manufacturing",
}


@dataclass(frozen=True)
class Listing:
    """Everything here may be shown to a solver."""

    title: str
    language: str
    category: str = ""
    programming_language: str = ""
    keywords: str = ""  # searched, beside the brief
    facts: dict[str, str] = field(default_factory=dict)


@singledispatch
def describe(spec: object) -> Listing:
    raise TypeError(f"{type(spec).__name__} has no listing.")


@describe.register
def _code(spec: CodeSpec) -> Listing:
    return Listing(
        title=titles.from_brief(spec.brief),
        language=languages.of_text(spec.brief),
        programming_language=languages.of_code(spec.test_patch, spec.brief),
        facts={"Time for the tests": _duration(spec.verifier_timeout_sec), **_sandbox(spec)},
    )


@describe.register
def _terminal(spec: TerminalSpec) -> Listing:
    title = titles.from_brief(spec.brief)
    has_heading = spec.brief.lstrip().partition("\n")[0].rstrip().endswith(f"# {title}")
    return Listing(
        title=title if has_heading else titles.shorten(spec.description) or title,
        language=languages.of_text(spec.brief),
        category=spec.category,
        programming_language=languages.of_tags(spec.tags, spec.brief),
        keywords=" ".join([spec.description, spec.subcategory, *spec.tags]),
        facts={
            "Subcategory": spec.subcategory,
            "Tags": ", ".join(spec.tags),
            "Time given to a model": _duration(spec.agent_timeout_sec),
            "Time for the tests": _duration(spec.verifier_timeout_sec),
            **_sandbox(spec),
        },
    )


@describe.register
def _general(spec: GeneralSpec) -> Listing:
    parts = found.groupdict() if (found := _GENERAL_ID.fullmatch(spec.id)) else {}
    industry = parts.get("industry", spec.industry)
    return Listing(
        title=titles.from_brief(spec.brief),
        language=parts.get("language") or languages.of_text(spec.brief),
        category=_INDUSTRIES.get(industry, industry.replace("_", " ").capitalize()),
        facts={"Tier": parts.get("tier", ""), **_sandbox(spec)},
    )


@describe.register
def _music(spec: MusicSpec) -> Listing:
    style = style_of(spec.tag)
    return Listing(
        title=titles.from_music_brief(spec.brief),
        language=spec.lang,
        keywords=spec.tag,
        facts={"Style": f"{spec.tag} ({style.name})" if style else spec.tag},
    )


def _sandbox(spec: SandboxSpec) -> dict[str, str]:
    return {
        "Working folder": spec.cwd,
        "CPUs": f"{spec.cpus:g}" if spec.cpus else "",
        "Memory": f"{spec.memory_mb:,} MB" if spec.memory_mb else "",
        "Image": spec.image,
    }


def _duration(seconds: float | None) -> str:
    if not seconds:
        return ""
    return f"{seconds:g} s" if seconds % 60 else f"{seconds / 60:g} min"
