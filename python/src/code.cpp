#include "onegin/code.hpp"

#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"

namespace onegin::python {
namespace {

using Code = ConvolutionalCode;

/// Binds a method from an array to bits.
template <class Value>
auto to_bits(Bits (Code::*method)(std::span<const Value>) const) {
  return [method](const Code& code, const Array<Value>& values) {
    return to_numpy(without_gil([&] { return (code.*method)(span_of(values)); }));
  };
}

nb::object bit_posteriors(const Code& code, const Array<double>& log_odds, unsigned threads) {
  return to_numpy(without_gil([&] { return code.posteriors(span_of(log_odds), {threads}); }));
}

auto count_errors(const Code& code, Channel channel, double level, std::size_t bits,
                  std::size_t frame, std::uint64_t seed, unsigned threads) {
  const CodeErrors errors = simulate(code, {channel, level, bits, frame, seed}, {threads});
  return std::tuple(errors.bits, errors.bit_errors, errors.frames, errors.frame_errors, errors.sent,
                    errors.channel_errors);
}

void bind_code_decoder(nb::module_& codes) {
  nb::class_<CodeDecoder>(codes, "Decoder")
      .def(nb::init<Code>())
      .def("push",
           [](CodeDecoder& decoder, const Array<double>& values) {
             Bits settled;
             without_gil([&] { decoder.push(span_of(values), settled); });
             return to_numpy(std::move(settled));
           })
      .def("finish", [](CodeDecoder& decoder) {
        Bits rest;
        decoder.finish(rest);
        return to_numpy(std::move(rest));
      });
}

}  // namespace

void bind_codes(nb::module_& module) {
  nb::module_ codes = module.def_submodule("codes");
  nb::enum_<CodeEnding>(codes, "Ending")
      .value("terminated", CodeEnding::terminated)
      .value("truncated", CodeEnding::truncated);
  nb::enum_<Channel>(codes, "Channel")
      .value("gaussian", Channel::gaussian)
      .value("gaussian_hard", Channel::gaussian_hard)
      .value("binary", Channel::binary);
  nb::class_<Code>(codes, "Code")
      .def(nb::init<std::vector<std::uint32_t>, CodeEnding>())
      .def_prop_ro("constraint_length", &Code::constraint_length)
      .def_prop_ro("catastrophic", &Code::catastrophic)
      .def("encode", to_bits(&Code::encode))
      .def("decode", to_bits<std::uint8_t>(&Code::decode))
      .def("decode_soft", to_bits<double>(&Code::decode))
      .def("posteriors", bit_posteriors)
      .def("simulate", count_errors, Released());
  bind_code_decoder(codes);
  codes.def("binary_log_odds", [](const Array<std::uint8_t>& bits, double crossover) {
    return to_numpy(binary_log_odds(span_of(bits), crossover));
  });
  codes.def("gaussian_log_odds", [](const Array<double>& values, double sigma) {
    return to_numpy(gaussian_log_odds(span_of(values), sigma));
  });
}

}  // namespace onegin::python
