#include "gil.hpp"

#include <unistd.h>

namespace onegin::python {
namespace {

[[noreturn]] void sleep_until_exit() {
  while (true) pause();
}

}  // namespace

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    sleep_until_exit();
  }
}

WithGil::WithGil() {
  if (Py_IsInitialized() == 0) sleep_until_exit();
  try {
    state_ = PyGILState_Ensure();
  } catch (...) {
    sleep_until_exit();
  }
}

}  // namespace onegin::python
