#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "onegin/code.hpp"
#include "onegin/random.hpp"
#include "onegin/tagger_io.hpp"
#include "support/checks.hpp"

namespace onegin {
namespace {

constexpr std::uint64_t application_seed = 8;

Sentence random_sentence(Random& random, std::size_t words, std::size_t vocabulary) {
  Sentence sentence;
  while (sentence.words.size() < words) {
    const std::size_t word = random() % vocabulary;
    sentence.words.push_back((word % 2 == 0 ? "Ж" : "é") + std::to_string(word));
    sentence.tags.push_back(std::to_string((word + random() % 3) % 4));
  }
  return sentence;
}

double best_score(const Tagger& tagger, Sentence sentence, std::size_t step = 0) {
  if (step == sentence.words.size()) return tagger.score(sentence);
  double best = -HUGE_VAL;
  for (const std::string& tag : tagger.tags()) {
    sentence.tags[step] = tag;
    best = std::max(best, best_score(tagger, sentence, step + 1));
  }
  return best;
}

TEST(Tagger, GivesTheBestOfAllTagsAlsoAfterLoading) {
  SCOPED_TRACE(application_seed);
  Random random(application_seed);
  std::vector<Sentence> text(150);
  for (Sentence& sentence : text) sentence = random_sentence(random, random() % 9, 20);
  const Tagger tagger = Tagger::train(text);
  text.resize(30);
  for (Sentence& sentence : text) sentence = random_sentence(random, random() % 5, 30);
  tagger_from_json(to_json(tagger)).tag(text);
  for (const Sentence& sentence : text)
    EXPECT_NEAR(tagger.score(sentence), best_score(tagger, sentence), 1e-10);
  EXPECT_EQ(tagger.accuracy(text).all().fraction(), 1);
}

void expect_enumerated_results(const ConvolutionalCode& code, Random& random) {
  constexpr std::size_t length = 6;
  std::vector<double> log_odds((length + code.tail()) * code.outputs());
  for (double& value : log_odds) value = random.normal();
  Matrix weights = Matrix::filled(length, 2, 0);
  std::pair<double, Bits> best;
  for (unsigned number = 0; number < 1U << length; ++number) {
    Bits message;
    for (std::size_t at = 0; at < length; ++at) message.push_back(number >> at & 1);
    const Bits word = code.encode(message);
    double weight = 1;
    for (std::size_t at = 0; at < word.size(); ++at) weight *= std::exp(-word[at] * log_odds[at]);
    for (std::size_t at = 0; at < length; ++at) weights(at, message[at]) += weight;
    best = std::max(best, {weight, message});
  }
  EXPECT_EQ(code.decode(log_odds), best.second);
  const Matrix posteriors = code.posteriors(log_odds);
  for (std::size_t at = 0; at < length; ++at)
    EXPECT_NEAR(posteriors(at, 1), weights(at, 1) / (weights(at, 0) + weights(at, 1)), 1e-12);
}

TEST(ConvolutionalCode, AgreesWithEnumerationOnEveryInstructionSet) {
  SCOPED_TRACE(application_seed);
  Random random(application_seed);
  on_every_instruction_set([&] {
    for (std::uint32_t newest = 1; newest <= 512; newest *= 2) {
      std::vector<std::uint32_t> polynomials(1 + random() % 3);
      for (std::uint32_t& polynomial : polynomials) polynomial = newest + random() % newest;
      for (const CodeEnding ending : {CodeEnding::terminated, CodeEnding::truncated})
        expect_enumerated_results(ConvolutionalCode(polynomials, ending), random);
    }
  });
}

TEST(ConvolutionalCode, MendsALongStream) {
  Random random(application_seed);
  const ConvolutionalCode code({0171, 0133});
  Bits message(10'000);
  for (std::uint8_t& bit : message) bit = random() & 1;
  Bits word = code.encode(message);
  for (std::size_t at = 0; at < word.size(); at += 25) word[at] ^= 1;
  EXPECT_EQ(code.decode(word), message);
}

}  // namespace
}  // namespace onegin
