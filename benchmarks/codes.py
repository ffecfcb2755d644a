"""Decodes the (171, 133) code beside libfec, on the same simulated noise and on one thread."""

import libfec
import numpy as np
from measure import seconds

import onegin

CODE = onegin.ConvolutionalCode([0o171, 0o133])


def transmit(random, length, ebn0):
    message = random.integers(0, 2, length)
    signal = 1.0 - 2 * CODE.encode(message)
    return message, signal + random.normal(0, 10 ** (-ebn0 / 20), len(signal))


def compare_errors(random, ebn0, length=100_000, frames=40):
    peer = libfec.Decoder(length)
    ours = theirs = 0
    for _ in range(frames):
        message, values = transmit(random, length, ebn0)
        ours += np.sum(CODE.decode_soft(values) != message)
        theirs += np.sum(peer.decode(libfec.quantise(values)) != message)
    print(f"{ebn0} dB, {length * frames} bits: {ours} errors against {theirs}")


def compare_speed(random, length):
    _, values = transmit(random, length, 3)
    peer, symbols = libfec.Decoder(length), libfec.quantise(values)
    theirs = length / seconds(lambda: peer.decode(symbols)) / 1e6
    for name in reversed(onegin.instruction_sets()):
        onegin.use_instruction_set(name)
        ours = length / seconds(lambda: CODE.decode_soft(values)) / 1e6
        print(
            f"{length} bits, {name}: {ours:.1f} Mbit/s against {theirs:.1f}, {ours / theirs:.1f}x"
        )


if __name__ == "__main__":
    random = np.random.default_rng(0)
    for length in 2048, 1_000_000:
        compare_speed(random, length)
    _, values = transmit(random, 100_000, 3)
    took = seconds(lambda: CODE.posteriors(values, sigma=0.7, threads=1))
    print(f"Posteriors: {0.1 / took:.2f} Mbit/s")
    for ebn0 in 1, 2, 3, 4:
        compare_errors(random, ebn0)
