#include "io/large/spool.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/fail.hpp"
#include "base/value_type.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

constexpr std::uint8_t missing = TableColumn::missing_byte;

/// Nothing unless each value is missing or a whole number below 255.
template <class Value>
Buffer<std::uint8_t> pack(std::span<const Value> values) {
  Buffer<std::uint8_t> bytes(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto value = static_cast<double>(values[index]);
    bytes[index] = value >= 0 && value < missing ? static_cast<std::uint8_t>(value) : missing;
    if (!std::isnan(value) && (bytes[index] != value || value == missing)) return {};
  }
  return bytes;
}

Buffer<float> unpack(std::span<const std::uint8_t> bytes) {
  std::array<float, 256> meanings;
  std::iota(meanings.begin(), meanings.end(), 0.0F);
  meanings[missing] = NAN;
  Buffer<float> values(bytes.size());
  std::transform(bytes.begin(), bytes.end(), values.begin(),
                 [&](std::uint8_t byte) { return meanings[byte]; });
  return values;
}

}  // namespace

void Spool::add(const Dataset& data) {
  const Sequences piece = data.sequences();
  Entry entry{.offset = file_.size(),
              .rows = piece.rows(),
              .sequences = piece.count(),
              .weights = piece.weights().size(),
              .labels = piece.labels().size(),
              .type = piece.type(),
              .place = data.place(0)};
  std::vector<std::size_t> lengths(piece.count() + 1);
  std::adjacent_difference(piece.offsets().begin(), piece.offsets().end(), lengths.begin());
  write(std::span(lengths).subspan(1));
  write(piece.weights());
  write(piece.labels());
  with_typed(piece.values(), piece.type(), [&](const auto* first) {
    const std::span values(first, piece.rows() * piece.columns());
    const auto bytes = piece.type() == ValueType::uint8 ? Buffer<std::uint8_t>() : pack(values);
    entry.packed = !bytes.empty();
    entry.packed ? write(bytes) : write(values);
  });
  entries_.push_back(std::move(entry));
  columns_ = data.schema().column_names();
  rows_ += weighted_rows(piece, data.position().last);
  for (std::size_t own = data.position().first ? 0 : 1; own < piece.count(); ++own) {
    const double weight = piece.weights().empty() ? 1 : piece.weights()[own];
    rows_ -= weight * static_cast<double>(std::min(lags_, lengths[own + 1]));
  }
}

void Spool::visit(std::size_t index, const Work& work) const {
  const Entry& entry = entries_[index];
  std::vector<std::size_t> lengths(entry.sequences);
  std::vector<double> weights(entry.weights);
  Buffer<State> labels(entry.labels);
  std::uint64_t offset = entry.offset;
  file_.read(offset, lengths);
  file_.read(offset, weights);
  file_.read(offset, labels);
  Buffer<std::uint8_t> bytes((index + 1 < count() ? entries_[index + 1].offset : file_.size()) -
                             offset);
  file_.read(offset, bytes);
  const Buffer<float> unpacked = entry.packed ? unpack(bytes) : Buffer<float>();
  const Sequences piece =
      entry.packed
          ? Sequences(unpacked.data(), ValueType::float32, entry.rows, columns_.size(), lengths)
          : Sequences(bytes.data(), entry.type, entry.rows, columns_.size(), lengths);
  run(entry, piece.with_labels(labels).with_weights(weights), work);
}

void Spool::run(const Entry& entry, const Sequences& piece, const Work& work) const {
  try {
    work(piece);
  } catch (const DataError& error) {
    fail("{} after {}, column {}: {}", counted(error.row, "step"), entry.place,
         in_quotes(columns_[error.column]), error.cause);
  } catch (const ImpossibleSequence& error) {
    fail("{} after {}: the sequence is impossible under the model; no path survives this row",
         counted(piece.offsets()[error.sequence] + error.step, "step"), entry.place);
  }
}

}  // namespace onegin::io
