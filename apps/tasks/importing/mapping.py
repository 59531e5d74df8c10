"""image-mapping.jsonl, which turns a row's image alias into a name that can be pulled."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from apps.jobs.errors import Failure
from apps.tasks.importing.parquet import refuse_placeholder

FILE_NAME = "image-mapping.jsonl"
MAX_BYTES = 64 * 2**20


class Line(BaseModel):
    dataset_image: str = Field(min_length=1)
    dockerhub_image: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_./:@-]*$", max_length=500)


def read(paths: list[Path]) -> dict[str, str]:
    images: dict[str, str] = {}
    for path in paths:
        for number, text in enumerate(_text(path).split("\n"), 1):
            if not text.strip():
                continue
            try:
                line = Line.model_validate_json(text)
            except ValidationError:
                raise Failure(
                    f"{path}, line {number}, is not a JSON object with a dataset_image and a valid "
                    "dockerhub_image. If the file is truncated, download it again."
                ) from None
            if images.setdefault(line.dataset_image, line.dockerhub_image) != line.dockerhub_image:
                raise Failure(
                    f"{path}, line {number}, gives {line.dataset_image!r} a second image. Keep one."
                )
    if not images:
        raise Failure(f"{paths[0]} is empty. Download it again.")
    return images


def _text(path: Path) -> str:
    refuse_placeholder(path)
    if path.stat().st_size > MAX_BYTES:
        raise Failure(f"{path} is larger than {MAX_BYTES // 2**20} MB, so it is not an image mapping.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Failure(f"{path} is not UTF-8 text. Save it as UTF-8, or download it again.") from None
