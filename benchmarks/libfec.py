"""Phil Karn's decoder of the (171, 133) code, from the libfec that is installed."""

import ctypes
import ctypes.util

import numpy as np

LIBRARY = ctypes.util.find_library("fec")


def quantise(values):
    """To libfec's bytes, where 0 is a sure 0 and 255 a sure 1. This scale clips almost nothing."""
    return np.clip(np.round(127.5 - 32 * values), 0, 255).astype(np.uint8)


class Decoder:
    """For terminated messages of `length` bits."""

    def __init__(self, length):
        self.length = length
        self.fec = ctypes.CDLL(LIBRARY)
        self.fec.create_viterbi27.restype = ctypes.c_void_p
        # libfec has the newest input in the lowest bit, so these are 171 and 133 reversed.
        self.fec.set_viterbi27_polynomial((ctypes.c_int * 2)(0x4F, 0x6D))
        self.handle = ctypes.c_void_p(self.fec.create_viterbi27(length))

    def __del__(self):
        self.fec.delete_viterbi27(self.handle)

    def decode(self, symbols):
        packed = np.zeros(self.length // 8 + 1, np.uint8)
        self.fec.init_viterbi27(self.handle, 0)
        self.fec.update_viterbi27_blk(self.handle, symbols.ctypes, self.length + 6)
        self.fec.chainback_viterbi27(self.handle, packed.ctypes, self.length, 0)
        return np.unpackbits(packed, count=self.length)
