#pragma once

#include "onegin/builder.hpp"
#include "onegin/chain_io.hpp"
#include "onegin/conjugate.hpp"
#include "onegin/dataset.hpp"
#include "onegin/error.hpp"
#include "onegin/families.hpp"
#include "onegin/fit.hpp"
#include "onegin/hmm.hpp"
#include "onegin/model_file.hpp"
#include "onegin/read.hpp"
#include "onegin/summary.hpp"
#include "onegin/write.hpp"
