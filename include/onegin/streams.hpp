#pragma once

#include <functional>
#include <limits>
#include <list>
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

/// All that it remembers but its model, to the bit.
std::string state_to_json(const Follower& follower);
/// The inverse. Throws Error if the state does not suit a model of this shape.
Follower resume_follower(const Hmm& model, std::string_view text);

/// A stream for each id, all of one model.
class Streams {
 public:
  /// The text of a row of results, around the cells that need later rows. A step in a gap of time
  /// has nothing before them, and is never written.
  struct Waiting {
    std::string before;
    std::string after;
  };

  struct Entry {
    Follower follower;
    /// Of its last row in a table with a column of times, from which the next gap is measured.
    double time = std::numeric_limits<double>::quiet_NaN();
    std::list<Waiting> waiting;  ///< One for each row of the follower's backlog.
  };

  explicit Streams(const Hmm& model) : fresh_(model) {}

  const Hmm& model() const { return fresh_.model(); }
  /// The rows of a table that have been taken and not yet answered.
  std::size_t waiting_rows() const;
  /// A new id begins a stream.
  Entry& operator[](const std::string& id);
  /// Continues the stream of each sequence's id: all of them or, if it throws, none.
  Filtered push(const Sequences& data, std::span<const std::string> ids);
  /// The same for each row of a table, which was read with these choices. With Choices::keep_times,
  /// a gap in time since an id's last row counts as missing steps, and an older row is refused.
  Filtered push(const Dataset& data, const Choices& choices);

  /// Their states without the model, to the bit.
  std::string to_json() const;
  /// Replaces the streams with those in such a text. `name` stands for the file in messages.
  void resume(std::string_view text, const std::string& name = "state");
  void save(const std::string& path) const { write_file(path, to_json()); }
  void load(const std::string& path);

  std::map<std::string, Entry> entries;
  std::string header;  ///< Of the table that the waiting rows belong to.

 private:
  /// Plain streams to advance, which replace the entries once nothing can fail.
  std::map<std::string, Entry> copies(std::span<const std::string> ids) const;

  Stream fresh_;
};

/// Online training on a table that is read as it arrives.
struct LiveFit {
  OnlineFit fit;
  std::map<std::string, double> times;  ///< As in Streams::Entry.

  /// Continues the running sequence of each id, with the gaps in time as in Streams::push.
  void push(const Dataset& data, const Choices& choices);

  /// All but the model and the options, to the bit.
  std::string to_json() const;
  void resume(std::string_view text);
  /// The same in a file, which holds the model too.
  void save(const std::string& path) const;
  void load(const std::string& path);
};

/// A table that is read as it arrives.
struct LiveInput {
  std::vector<std::string> paths = {"-"};
  Choices choices;  ///< With the model's schema.
  ReadOptions reading;
  std::function<void(const std::string&)> warn;
};

/// When the rows that still wait are answered with what is known.
enum class Ending { always, unless_failed, never };

struct FilterOptions {
  /// Holds each row back until so many more of its id have come, and smooths it with them.
  std::optional<std::size_t> lag;
  /// Holds each row back until Decoder, with this bound, settles its state.
  std::optional<std::size_t> max_delay;
  Ending ending = Ending::always;
  /// Called whenever all the rows read so far have been taken and their answers written.
  std::function<void()> answered;
};

/// Writes each row as soon as it can be answered, with `state`, `p_<state>` and `log_likelihood`.
void filter_table(Output& output, Streams& streams, const LiveInput& input,
                  const FilterOptions& options = {});

/// Pushes each id's rows as a running sequence. It calls `taken` whenever it has caught up.
void learn_table(LiveFit& live, const LiveInput& input, const std::function<void()>& taken);

/// A row for each sequence and step ahead: `step`, `p_<state>`, and for each column either
/// `<column>_mean` and `<column>_q<level>` or `p_<column>_<symbol>`.
void write_forecasts(Output& output, const Hmm& model, const Dataset& data,
                     const ForecastOptions& options);

}  // namespace onegin
