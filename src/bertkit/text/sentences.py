"""Where sentences end, in English and Japanese."""

import re

_END = re.compile(
    r"""[。！？]+[」』）]*(?![」』）。！？])
      | (?<!\b[A-Z])(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bMrs)(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)
        [.!?]{1,5}["'”’)]{0,2}(?=\s|<br)""",
    re.VERBOSE,
)


def sentence_ends(text: str) -> list[int]:
    """ "Dr. Lee left. Why? 雨だ。" has ends after `left.`, `Why?` and `。`."""
    return [match.end() for match in _END.finditer(text)]
