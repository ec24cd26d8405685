"""What `import jieba_fast` finds in the workers of a process that has called `install()`."""

import sys

from cwsrs.jieba import install

del sys.modules[__name__]
install()
