#include <algorithm>
#include <cmath>

#include "applications/classifier/deltas.hpp"
#include "applications/classifier/scores.hpp"
#include "base/fail.hpp"
#include "emissions/composite/stack.hpp"
#include "onegin/builder.hpp"
#include "training/excerpt.hpp"

namespace onegin {
namespace {

/// With which a word whose model has no end of its own ends after any row.
constexpr double word_end_chance = 0.02;
constexpr double word_penalty_per_column = 2;
constexpr double most_word_penalty = 400;

/// A word may end in any state, which in a loop lets its first few rows explain any noise. So each
/// end is made rarer by a high power of how much rarer it is than the likeliest, but never
/// impossible.
Hmm with_firm_end(const Hmm& chain) {
  constexpr double power = 40;
  constexpr double least = 1e-100;
  const Transitions& moves = chain.transitions();
  const std::size_t end = chain.states();
  double likeliest = 0;
  for (std::size_t state = 0; state < end; ++state)
    likeliest = std::max(likeliest, moves(state, end));
  std::vector<double> weights(moves.weights().begin(), moves.weights().end());
  for (std::size_t state = 0; state < end; ++state) {
    const double loose = moves(state, end);
    if (loose == 0 || loose == likeliest) continue;
    const double firm = std::max(loose * std::pow(loose / likeliest, power), least);
    for (auto entry = moves.offsets()[state]; entry < moves.offsets()[state + 1]; ++entry) {
      weights[entry] *=
          moves.destinations()[entry] == end ? firm / loose : (1 - firm) / (1 - loose);
    }
  }
  return chain.with({chain.start().begin(), chain.start().end()}, moves.with_weights(weights),
                    chain.emissions());
}

/// The classes as words. Their chains are joined without emissions and then tied to one stack of
/// them, so a word costs one density for each state however often a transcript has it.
class Lexicon {
 public:
  explicit Lexicon(const Classifier& classifier) {
    std::vector<EmissionsPtr> emissions;
    for (const auto& [name, prior, model] : classifier.classes()) {
      if (model.structure() || model.lags() > 0 || model.start().size() > model.states() + 1) {
        fail("the model of \"{}\" has lags, a structure or silent states, which a word may not",
             name);
      }
      const std::size_t states = model.states();
      const Hmm bare = model.named({}).with(categorical(Matrix::filled(states, 1, 1)));
      chains_.push_back(bare.plain() ? with_end(bare, std::vector(states, word_end_chance))
                                     : with_firm_end(bare));
      firsts_.push_back(firsts_.back() + states);
      emissions.push_back(model.emissions());
    }
    emissions_ = stack(emissions);
  }

  /// A state of the joined model.
  struct Place {
    std::size_t position;  ///< Of its word among those joined.
    std::size_t state;
  };

  /// Whether the way from one state to another is likelier through an end than within the word.
  bool restarts(std::size_t word, std::size_t from, std::size_t to, double again) const {
    const Hmm& chain = chains_[word];
    const Transitions& moves = chain.transitions();
    return moves(from, chain.states()) * again * chain.start()[to] > moves(from, to);
  }

  Piece piece(std::size_t word, std::size_t position, double weight = 1) const {
    return {std::to_string(position), chains_[word], weight};
  }

  /// The best path through the chains of `words`, which `joined` holds in that order.
  std::vector<Place> decode(const Hmm& joined, std::span<const std::size_t> words,
                            const Sequences& data, Execution execution) const {
    std::vector<Place> places;
    std::vector<std::size_t> sources;
    for (std::size_t position = 0; position < words.size(); ++position) {
      for (std::size_t state = 0; state < chains_[words[position]].states(); ++state) {
        places.push_back({position, state});
        sources.push_back(firsts_[words[position]] + state);
      }
    }
    std::vector<Place> path;
    const Path best = joined.with(tied(sources, emissions_)).viterbi(data, execution);
    for (const State state : best.states) path.push_back(places[state]);
    return path;
  }

 private:
  std::vector<Hmm> chains_;
  std::vector<std::size_t> firsts_ = {0};
  EmissionsPtr emissions_;
};

/// Divides a path wherever `divides(earlier, later)`.
template <class Divides>
Words words_along(std::span<const Lexicon::Place> path, std::span<const std::size_t> words,
                  Divides divides) {
  Words found;
  for (std::size_t row = 0; row < path.size(); ++row) {
    if (row == 0 || path[row - 1].position != path[row].position ||
        divides(path[row - 1], path[row])) {
      found.push_back({static_cast<State>(words[path[row].position]), row});
    }
    found.back().end = row + 1;
  }
  return found;
}

std::vector<std::size_t> words_named(const Classifier& classifier,
                                     std::span<const std::string> transcript) {
  const std::vector<std::string> names = classifier.names();
  std::vector<std::size_t> words;
  for (const std::string& word : transcript) {
    words.push_back(std::ranges::find(names, word) - names.begin());
    if (words.back() == names.size()) fail("the transcript has \"{}\", which is no class", word);
  }
  return words;
}

}  // namespace

std::vector<Words> recognise(const Classifier& classifier, const Sequences& data,
                             std::optional<double> penalty, Execution execution) {
  classification::check_columns(classifier, data);
  const auto columns = static_cast<double>(classifier.classes().front().model.columns());
  const double cost =
      penalty.value_or(std::min(word_penalty_per_column * columns, most_word_penalty));
  if (!(cost >= 0 && cost <= most_word_penalty)) {
    fail("the penalty is {}; it must be from 0 to {}", cost, most_word_penalty);
  }
  const Lexicon lexicon(classifier);
  std::vector<Piece> pieces;
  std::vector<std::size_t> words;
  for (const ClassModel& one : classifier.classes()) {
    words.push_back(words.size());
    pieces.push_back(lexicon.piece(words.back(), words.back(), one.prior));
  }
  const double again = std::exp(-cost) / 2;
  const classification::Extended extended(data, classifier.input().deltas);
  const std::vector<Lexicon::Place> path =
      lexicon.decode(in_loop(in_parallel(pieces), again), words, extended.sequences(), execution);
  const auto repeats = [&](Lexicon::Place from, Lexicon::Place to) {
    return lexicon.restarts(to.position, from.state, to.state, again * pieces[to.position].weight);
  };
  std::vector<Words> results;
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t first = data.offsets()[sequence];
    const auto own = std::span(path).subspan(first, data.offsets()[sequence + 1] - first);
    results.push_back(words_along(own, words, repeats));
  }
  return results;
}

std::vector<Words> align(const Classifier& classifier, const Sequences& data,
                         std::span<const std::vector<std::string>> transcripts,
                         Execution execution) {
  classification::check_columns(classifier, data);
  if (transcripts.size() != data.count()) {
    fail("there are {} transcripts for {} sequences", transcripts.size(), data.count());
  }
  const Lexicon lexicon(classifier);
  const classification::Extended extended(data, classifier.input().deltas);
  std::vector<Words> results;
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::vector<std::size_t> words = words_named(classifier, transcripts[sequence]);
    const std::size_t first = data.offsets()[sequence];
    const training::Piece rows{sequence, first, data.offsets()[sequence + 1] - first};
    if (words.empty() || words.size() > rows.length) {
      fail("sequence {}, counted from 0, has {} rows, which cannot be {} words", sequence,
           rows.length, words.size());
    }
    std::vector<Piece> pieces;
    for (const std::size_t word : words) pieces.push_back(lexicon.piece(word, pieces.size()));
    const training::Excerpt own(extended.sequences(), {&rows, 1});
    try {
      results.push_back(
          words_along(lexicon.decode(in_series(pieces), words, own.sequences(), execution), words,
                      [](auto, auto) { return false; }));
    } catch (const DataError& error) {
      throw DataError(first + error.row, error.column, error.cause);
    } catch (const ImpossibleSequence& error) {
      throw ImpossibleSequence(sequence, error.step);
    }
  }
  return results;
}

}  // namespace onegin
