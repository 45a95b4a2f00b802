"""Why a declared argument could not be written."""


class Refuse(Exception):
    """The call must not run. The arguments are a stable code and a sentence for the model."""


class Open(Exception):
    """The person must first answer a question about the entry that is the argument."""


class Unsettled(Exception):
    """The model's own words allow several times, or need the person's zone. The argument is their form."""
