#pragma once

#include <vector>

#include "applications/classifier/trainer.hpp"

namespace onegin::classification {

struct ShapeChoice {
  ClassShape shape;
  std::size_t held_out = 0;
  std::vector<ShapeTrial> trials;
};

/// Settles whatever the trainer's options leave open.
ShapeChoice choose_shape(Trainer& trainer);

}  // namespace onegin::classification
