#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "onegin/forecast.hpp"
#include "onegin/online.hpp"
#include "onegin/output.hpp"
#include "onegin/read.hpp"

// Streams with ids, their saved state, and tables that arrive on a pipe (docs/streams.md).

namespace onegin {

/// A stream for each id, all of one model.
class Streams {
 public:
  struct Entry {
    Stream stream;
    /// Of its last row in a table with a column of times, from which the next gap is measured.
    double time = std::numeric_limits<double>::quiet_NaN();
  };

  explicit Streams(const Hmm& model) : fresh_(model) {}

  const Hmm& model() const { return fresh_.model(); }
  const std::map<std::string, Entry>& entries() const { return entries_; }
  /// A new id begins a stream.
  Entry& operator[](const std::string& id);
  /// Continues the stream of each sequence's id: all of them or, if it throws, none.
  Filtered push(const Sequences& data, std::span<const std::string> ids);

  /// Their states without the model, to the bit.
  std::string to_json() const;
  /// Replaces the streams with those in such a text. `name` stands for the file in messages.
  void resume(std::string_view text, const std::string& name = "state");
  void save(const std::string& path) const { write_file(path, to_json()); }
  void load(const std::string& path);

 private:
  Stream fresh_;
  std::map<std::string, Entry> entries_;
};

/// A table that is read as it arrives.
struct LiveInput {
  std::string path = "-";
  Choices choices;  ///< With the model's schema.
  ReadOptions reading;
  std::function<void(const std::string&)> warn;
};

struct FilterOptions {
  /// Holds each row back until so many more of its id have come, and smooths it with them.
  std::optional<std::size_t> lag;
  /// Holds each row back until Decoder, with this bound, settles its state.
  std::optional<std::size_t> max_delay;
  /// Called whenever all the rows read so far have been taken and their answers written.
  std::function<void()> answered;
};

/// Writes each row as soon as it can be answered, with `state`, `p_<state>` and `log_likelihood`.
void filter_table(Output& output, Streams& streams, const LiveInput& input,
                  const FilterOptions& options = {});

/// Pushes each id's rows as a running sequence. It calls `taken` whenever it has caught up.
void learn_table(OnlineFit& fit, const LiveInput& input, const std::function<void()>& taken);

/// A row for each sequence and step ahead: `step`, `p_<state>`, and for each column either
/// `<column>_mean` and `<column>_q<level>` or `p_<column>_<symbol>`.
void write_forecasts(Output& output, const Hmm& model, const Dataset& data,
                     const ForecastOptions& options);

}  // namespace onegin
