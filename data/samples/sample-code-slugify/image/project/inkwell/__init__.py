from .page import render
from .slugs import slugify
from .toc import table_of_contents

__all__ = ["render", "slugify", "table_of_contents"]
