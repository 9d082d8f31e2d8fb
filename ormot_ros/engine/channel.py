"""Messages between two processes, with their arrays passed through shared memory."""

import ctypes
import pickle
from itertools import pairwise
from multiprocessing.connection import Connection
from typing import Any


class Channel:
    """One end. The two ends share one buffer, so they must take turns to send.

    The pipe carries so little that neither end can be held up by the other.
    """

    def __init__(
        self, pipe: "Connection[Any, Any]", buffer: "ctypes.Array[ctypes.c_ubyte]"
    ) -> None:
        self.pipe = pipe
        self._buffer = buffer

    def send(self, message: object) -> None:
        """Send anything that pickles. An array that finds no room goes through the pipe."""
        memory = memoryview(self._buffer).cast("B")
        ends = [0]

        def through_pipe(array: pickle.PickleBuffer) -> bool:
            data = array.raw()
            if ends[-1] + len(data) > len(memory):
                return True
            memory[ends[-1] : ends[-1] + len(data)] = data
            ends.append(ends[-1] + len(data))
            return False

        self.pipe.send((pickle.dumps(message, protocol=5, buffer_callback=through_pipe), ends))

    def receive(self) -> Any:
        """Wait for a message."""
        skeleton, ends = self.pipe.recv()
        memory = memoryview(self._buffer).cast("B")
        arrays = [bytearray(memory[start:end]) for start, end in pairwise(ends)]
        return pickle.loads(skeleton, buffers=arrays)
