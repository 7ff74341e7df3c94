"""How a request fails, in either protocol."""

import grpc

Code = grpc.StatusCode


class StatusError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def invalid(message: str) -> StatusError:
    return StatusError(Code.INVALID_ARGUMENT, message)
