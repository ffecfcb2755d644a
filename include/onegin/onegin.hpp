#pragma once

#include "onegin/error.hpp"
#include "onegin/families.hpp"
#include "onegin/fit.hpp"
#include "onegin/hmm.hpp"
