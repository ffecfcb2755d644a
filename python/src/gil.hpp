#pragma once

#include <Python.h>

namespace onegin::python {

// A daemon thread that asks for the GIL while the interpreter exits is unwound by Python before
// 3.14, which through C++ frames aborts the process. These guards put it to sleep instead.

/// Lets other Python threads run, and worker threads call emissions written in Python.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

/// Lets any thread call Python.
class WithGil {
 public:
  WithGil();
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

template <class Function>
auto without_gil(const Function& function) {
  const WithoutGil released;
  return function();
}

}  // namespace onegin::python
