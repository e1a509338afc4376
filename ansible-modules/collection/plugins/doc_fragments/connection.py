"""Shows ansible-doc the options of ensure.core.ssh."""

import json

from ..plugin_utils.options import OPTIONS


class ModuleDocFragment:
    DOCUMENTATION = json.dumps({"options": OPTIONS})
