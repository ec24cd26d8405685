"""jieba's interface: `import cwsrs.jieba as jieba`, or `install()` for code that imports jieba.

docs/jieba.md lists what differs.
"""

import logging
import re
from typing import Any

from . import finalseg as finalseg
from . import posseg as posseg
from ._install import install as install
from ._tokenizer import Tokenizer as Tokenizer
from ._tokenizer import dt as dt
from ._tokenizer import strdecode as strdecode

# The version of jieba whose interface this is, since libraries check it.
__version__ = "0.42.1"

DEFAULT_DICT = None
# Sphinx loads the file of this name beside this one, if there is one. There is none.
DEFAULT_DICT_NAME = "dict.txt"

default_logger = logging.getLogger(__name__)
log_console = logging.StreamHandler()
pool = None

# Libraries match text with these. Cutting does not.
re_eng = re.compile(r"[0-9A-Za-z]")
re_han_default = re.compile(r"([-#%&+._0-9A-Za-z\u4e00-\u9fd5]+)")
re_skip_default = re.compile(r"(\r\n|\s)")
re_userdict = re.compile(r"^(.+?)( [0-9]+)?( [a-z]+)?$")

add_word = dt.add_word
calc = dt.calc
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_DAG = dt.get_DAG
get_dict_file = dt.get_dict_file
initialize = dt.initialize
# `dt` is of no subclass, and looking for one would make these a fifth slower on a headline.
lcut = dt._lcut
lcut_for_search = dt._lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
user_word_tag_tab = dt.user_word_tag_tab


def get_FREQ(k: str, d: Any = None) -> Any:
    """The count that a word was added with, 1 for one of the model's, and otherwise `d`."""
    return dt.FREQ.get(k, d)


def setLogLevel(log_level: int | str) -> None:
    default_logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Cut and tag each long text on so many threads (`None`: every core)."""
    if processnum is not None and processnum < 1:
        raise ValueError(f"processnum is at least 1, not {processnum}")
    dt._threads = processnum


def disable_parallel() -> None:
    dt._threads = 1


def enable_paddle() -> None:
    """Do nothing: the one model serves `use_paddle=True` too."""
