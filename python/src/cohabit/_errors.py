class CohabitError(Exception):
    """Cohabit refused a request, or could not be reached. `code` is the server's word for a refusal."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code
