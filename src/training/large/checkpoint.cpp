#include "training/large/checkpoint.hpp"

#include <unistd.h>

#include <array>
#include <string_view>
#include <utility>

#include "base/fail.hpp"

namespace onegin::training {
namespace {

constexpr std::string_view signature = "onegin checkpoint 1\n";
/// A fit that ends sooner leaves no file.
constexpr std::chrono::seconds grace{1};
/// A pass that is quicker than this for each number in its result is made again instead.
constexpr std::chrono::microseconds time_worth_a_number{2};

/// The key, the count of numbers, and a hash of those three.
using Heading = std::array<std::uint64_t, 3>;

Heading heading_of(std::uint64_t key, const std::vector<double>& record) {
  return {key, record.size(), Hash().mix(key).add(record).value()};
}

std::vector<double> flatten(const Statistics& statistics) {
  std::vector<double> layout;
  for (const Section& section : statistics.layout) {
    layout.push_back(static_cast<double>(section.count));
    layout.push_back(static_cast<double>(section.dimensions));
  }
  std::vector<double> record = {statistics.log_likelihood};
  for (const std::vector<double>* part :
       {&statistics.start, &statistics.end, &statistics.transitions, &statistics.emissions,
        &std::as_const(layout)}) {
    record.push_back(static_cast<double>(part->size()));
    record.insert(record.end(), part->begin(), part->end());
  }
  return record;
}

Statistics unflatten(std::span<const double> record) {
  Statistics statistics{.log_likelihood = record.front()};
  record = record.subspan(1);
  std::vector<double> layout;
  for (std::vector<double>* part : {&statistics.start, &statistics.end, &statistics.transitions,
                                    &statistics.emissions, &layout}) {
    const auto values = record.subspan(1, static_cast<std::size_t>(record.front()));
    part->assign(values.begin(), values.end());
    record = record.subspan(1 + values.size());
  }
  for (std::size_t at = 0; at < layout.size(); at += 2) {
    statistics.layout.push_back(
        {static_cast<std::size_t>(layout[at]), static_cast<std::size_t>(layout[at + 1])});
  }
  return statistics;
}

void add(Hash& hash, const Description& description) {
  hash.add(description.family).mix(description.parts.size());
  for (const Parameter& parameter : description.parameters)
    hash.add(parameter.name).add(parameter.shape).add(parameter.values);
  for (const Description& part : description.parts) add(hash, part);
}

}  // namespace

Checkpoint::Checkpoint(std::string path) : path_(std::move(path)) {
  if (!path_.empty() && access(path_.c_str(), F_OK) == 0) open();
}

void Checkpoint::open() {
  BinaryFile& file = file_.emplace(path_);
  if (file.size() == 0) return;
  std::uint64_t whole = 0;
  std::string found(std::min(file.size(), signature.size()), ' ');
  file.read(whole, found);
  if (found != signature) fail("{} is not a checkpoint; remove it, or name another file", path_);
  for (std::uint64_t next = whole, key = 0; read(next, key); whole = next) offsets_[key] = whole;
  file.truncate(whole);
}

std::optional<std::vector<double>> Checkpoint::read(std::uint64_t& offset,
                                                    std::uint64_t& key) const {
  Heading heading{};
  if (!file_ || file_->size() - offset < sizeof heading) return std::nullopt;
  file_->read(offset, heading);
  if (heading[1] > (file_->size() - offset) / sizeof(double)) return std::nullopt;
  std::vector<double> record(heading[1]);
  file_->read(offset, record);
  key = heading[0];
  if (heading != heading_of(key, record)) return std::nullopt;
  return record;
}

void Checkpoint::write(std::uint64_t key, const std::vector<double>& record) {
  const std::lock_guard lock(mutex_);
  BinaryFile& file = file_ ? *file_ : file_.emplace(path_);
  if (file.size() == 0) file.append(signature);
  file.append(heading_of(key, record));
  file.append(record);
}

Statistics Checkpoint::recall(const std::function<Hash()>& key,
                              const std::function<Statistics()>& pass) {
  if (path_.empty()) return pass();
  if (const auto found = offsets_.empty() ? offsets_.end() : offsets_.find(key().value());
      found != offsets_.end()) {
    const std::lock_guard lock(mutex_);
    std::uint64_t offset = found->second;
    std::uint64_t filed = 0;
    if (const auto record = read(offset, filed); record && filed == found->first)
      return unflatten(*record);
  }
  const Clock::time_point start = Clock::now();
  Statistics statistics = pass();
  const Clock::time_point end = Clock::now();
  const std::size_t size = statistics.transitions.size() + statistics.emissions.size() + 32;
  if (end - begun_ >= grace && end - start >= size * time_worth_a_number)
    write(key().value(), flatten(statistics));
  return statistics;
}

void Checkpoint::discard() {
  if (file_) unlink(path_.c_str());
}

Hash hash_of(const Hmm& model) {
  Hash hash;
  add(hash, model.emissions()->describe());
  if (model.structure()) {
    add(hash, model.structure()->describe());
  } else {
    const Transitions& moves = model.transitions();
    hash.add(model.start()).add(moves.offsets()).add(moves.destinations()).add(moves.weights());
  }
  return hash;
}

}  // namespace onegin::training
