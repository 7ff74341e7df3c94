"""How a request fails, in either protocol."""

from grpc import StatusCode as Code

__all__ = ["Code", "StatusError", "invalid"]


class StatusError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def invalid(message: str) -> StatusError:
    return StatusError(Code.INVALID_ARGUMENT, message)
