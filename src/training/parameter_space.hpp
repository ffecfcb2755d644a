#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/hmm.hpp"

namespace onegin::training {

/// The chain's parameters in the form that the emissions' have.
Parameter start_table(const Hmm& model);
Parameter transitions_table(const Hmm& model);

/// The parameters of models of one shape as a flat vector: the start, the transitions, and then the
/// emissions if `make_emissions` can rebuild them. It knows each one's Domain and no family.
class ParameterSpace {
 public:
  /// The frozen parameters and the zero probabilities of `reference` never move.
  ParameterSpace(const Hmm& reference, const Estimation& estimation);

  bool covers_emissions() const { return covers_emissions_; }
  /// The degrees of freedom of the start and the transitions.
  std::size_t chain_parameters() const;

  /// Adjacent values of one domain. A distribution is a group of its own.
  struct Group {
    std::size_t first;
    std::size_t end;
    Domain domain;
  };

  std::span<const Group> groups() const { return groups_; }
  bool is_free(std::size_t index) const { return free_[index]; }
  std::vector<double> flatten(const Hmm& model) const;
  Hmm rebuild(const Hmm& model, std::span<const double> values, bool with_emissions) const;

  /// Raises each free probability or rate to a floor so low that the log-likelihood of `rows` rows
  /// falls by less than 0.001.
  Hmm lift(const Hmm& model, double rows) const;

  /// The steady course that three successive iterates of EM are on (Varadhan and Roland's SQUAREM).
  struct Course {
    std::vector<double> last;      ///< The third iterate.
    std::vector<double> origin;    ///< The first, in coordinates in which EM is nearly linear.
    std::vector<double> velocity;  ///< First differences in those.
    std::vector<double> bend;      ///< Second differences.
    double length = 1;             ///< About the number of steps that cover what is left.
  };
  Course course(const Hmm& first, const Hmm& second, const Hmm& third) const;
  /// The course of steps that all equal the one from `first` to `second`.
  Course line(const Hmm& first, const Hmm& second) const;
  /// Length 1 gives `third` again. Throws Error if the result is no valid model.
  Hmm follow(const Course& course, double length, const Hmm& third) const;

 private:
  void add_chain(const Hmm& reference, const Estimation& estimation);
  void add(const Description& description, const Estimation& estimation);
  void add(const Parameter& parameter, const Estimation& estimation);
  bool lift(const Group& group, double floor, std::span<double> values) const;
  void rescale(const Group& group, std::span<const double> like, std::span<double> values) const;

  std::size_t
      states_;  ///< With any silent ones; 0 if a structure stands for start and transitions.
  bool covers_emissions_;
  std::size_t chain_size_ = 0;
  std::size_t liftable_ = 0;
  std::vector<Group> groups_;
  std::vector<bool> free_;
};

}  // namespace onegin::training
