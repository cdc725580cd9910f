"""Nothing to edit here. This file lets `python kata/grow.py` find `kata.given`.

Python looks for imports beside the script, so `import kata` lands on this file, and
`__path__` makes it stand for the whole folder.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parent)]
